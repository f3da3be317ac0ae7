import { memberName, naming } from '../../../shared/members.ts'
import type { Handlers } from '../../../shared/method.ts'
import type { landingMethods } from '../../../shared/methods/landing.ts'
import { projectsBeside } from '../../checkouts/worktrees/index.ts'
import { offers, pushBase, updateOthers, type AfterwardsDeps } from './afterwards.ts'
import { approveMerge, refuseUnlessGreen, type FinishDeps } from './finishing.ts'
import type { LandingQueue } from './queue.ts'
import type { Tip } from './queueing.ts'

type Deps = AfterwardsDeps & FinishDeps & { landing: LandingQueue }

export function landingHandlers(deps: Deps): Handlers<typeof landingMethods> {
  const { landing, worktrees, pullRequests, watcher, events } = deps
  // What is listed and offered depends on where the branches are.
  watcher.changed.on(({ projectId }) => {
    if (!landing.hasAny(projectId)) return
    for (const each of [projectId, ...projectsBeside(deps.store, projectId)])
      events.changed('landing', { projectId: each })
  })
  return {
    async 'landing.list'({ projectId }) {
      if (landing.hasAny(projectId)) await worktrees.list(projectId)
      return landing.list(projectId)
    },
    'landing.add': ({ worktreeIds, ...options }) => landing.add(worktreeIds, options),
    'landing.wait': ({ worktreeId }, { signal, emit }) => landing.wait(worktreeId, signal, emit),
    async 'landing.request'({ worktreeId, ...options }, context) {
      const approve = async (tips: Tip[]): Promise<void> => {
        for (const { worktree } of context.caller.kind === 'agent' ? tips : [])
          await naming(memberName(worktree), async () =>
            refuseUnlessGreen(await pullRequests.current(worktree)),
          )
        const [{ worktree: first }] = tips as [Tip]
        const places = tips.map(({ worktree }) =>
          worktree.members ? `${memberName(worktree)}’s ${worktree.base}` : worktree.base,
        )
        await approveMerge(deps, context, tips, `Land ${first.branch} on ${places.join(' and ')}?`)
      }
      await landing.add([worktreeId], { ...options, approve, attended: true })
      return landing.wait(worktreeId, context.signal)
    },
    'landing.cancel': ({ worktreeId }) => landing.cancel(worktreeId),
    'landing.sendBack': ({ worktreeId }, { signal }) => landing.sendBack(worktreeId, signal),
    'landing.offers': ({ projectId, base }) => offers(deps, projectId, base),
    'landing.updateOthers': ({ projectId, base }) => updateOthers(deps, projectId, base),
    'landing.pushBase': ({ projectId, base }, { signal }) => pushBase(deps, projectId, base, signal),
  }
}
