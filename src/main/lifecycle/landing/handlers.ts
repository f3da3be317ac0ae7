import type { Handlers } from '../../../shared/method.ts'
import type { landingMethods } from '../../../shared/methods/landing.ts'
import type { Worktree } from '../../../shared/methods/worktrees.ts'
import { offers, pushBase, updateOthers, type AfterwardsDeps } from './afterwards.ts'
import { approveMerge, refuseUnlessGreen, type FinishDeps } from './finishing.ts'
import type { LandingQueue } from './queue.ts'

type Deps = AfterwardsDeps & FinishDeps & { landing: LandingQueue }

export function landingHandlers(deps: Deps): Handlers<typeof landingMethods> {
  const { landing, worktrees, pullRequests, watcher, events } = deps
  // What is listed and offered depends on where the branches are.
  watcher.changed.on(({ projectId }) => {
    if (landing.hasAny(projectId)) events.changed('landing', { projectId })
  })
  return {
    async 'landing.list'({ projectId }) {
      if (landing.hasAny(projectId)) await worktrees.list(projectId)
      return landing.list(projectId)
    },
    'landing.add': ({ worktreeIds, ...options }) => landing.add(worktreeIds, options),
    'landing.wait': ({ worktreeId }, { signal, emit }) => landing.wait(worktreeId, signal, emit),
    async 'landing.request'({ worktreeId, ...options }, context) {
      const approve = async (worktree: Worktree, tip: string): Promise<void> => {
        if (context.caller.kind === 'agent') refuseUnlessGreen(await pullRequests.current(worktree))
        await approveMerge(deps, context, worktree, tip, `Land ${worktree.branch} on ${worktree.base}?`)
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
