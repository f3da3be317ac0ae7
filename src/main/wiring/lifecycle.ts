import type { AfterUpdate } from '../shipping/branches/updates.ts'
import type { Checkouts } from './checkouts.ts'
import { Checks } from '../lifecycle/landing/checks.ts'
import { Creation } from '../lifecycle/creation/creation.ts'
import { Deletion } from '../lifecycle/cleanup/deletion.ts'
import type { FinishDeps } from '../lifecycle/landing/finishing.ts'
import type { Foundations } from '../platform/foundations.ts'
import type { HandlersOf } from './area-handlers.ts'
import { LandingQueue } from '../lifecycle/landing/queue.ts'
import type { Running } from './running.ts'
import type { ScratchDeps } from '../lifecycle/creation/scratch.ts'
import type { Shipping } from './shipping.ts'
import { Trash } from '../lifecycle/cleanup/trash.ts'
import type { Worktree } from '../../shared/methods/worktrees.ts'
import { afterUpdate } from '../lifecycle/creation/after-update.ts'
import { cleanupHandlers } from '../lifecycle/cleanup/handlers.ts'
import { creationHandlers } from '../lifecycle/creation/handlers.ts'
import { finishingHandlers } from '../lifecycle/landing/finishing.ts'
import { landingHandlers } from '../lifecycle/landing/handlers.ts'
import { proposalHandlers } from '../lifecycle/trial/setup-by-agent.ts'
import { recordIgnored } from '../lifecycle/cleanup/ignored-files.ts'
import { tidyAfter } from '../lifecycle/cleanup/tidy-after.ts'
import { verifySetup } from '../lifecycle/trial/verify.ts'

export interface Lifecycle {
  creation: Creation
  afterUpdate: AfterUpdate
  checks: Checks
  landing: LandingQueue
  deletion: Deletion
  handlers: HandlersOf<'lifecycle'>
  /** Call it once the agents are recovered. */
  recover: () => Promise<void>
}

export function wireLifecycle(
  platform: Foundations,
  checkouts: Checkouts,
  { agents, inbox, apps, keyedTerminals }: Running,
  { proofs, merges, updates, forges, pullRequests }: Shipping,
): Lifecycle {
  const { settings, fetcher, projects, ports, setups, worktrees, watcher, gate } = checkouts
  const { copies, isolation, environments, smartCopy } = checkouts
  const preparing: ScratchDeps = {
    ...platform,
    projects,
    worktrees,
    setups,
    fetcher,
    gate,
    smartCopy,
    environments,
    isolation,
    copies,
    keyedTerminals,
  }
  async function onPrepared(worktree: Worktree): Promise<void> {
    if (worktree.source?.kind === 'pull') pullRequests.stirred.emit(worktree.projectId)
    await recordIgnored(platform, worktree, (await environments.usableSetup(worktree.projectId)).disposable)
  }
  const creation = new Creation({ ...preparing, ports, agents, forges, onPrepared })
  const checks = new Checks({ ...platform, projects, setups, environments, settings })
  const landing = new LandingQueue({
    ...preparing,
    merges,
    checks,
    proofs,
    forges,
    pullRequests,
    agents,
    settings,
  })
  const trash = new Trash({ ...platform, projects, worktrees, gate, ports, creation, copies, isolation })
  const assessing = { ...platform, projects, worktrees, agents, proofs, settings, fetcher }
  const stopApps = (worktreeId: string): Promise<void> => apps.stopAll(worktreeId)
  const deletion = new Deletion({ ...assessing, setups, environments, trash, gate, stopApps })
  const finishing: FinishDeps = { ...platform, worktrees, merges, pullRequests, inbox }
  worktrees.forgotten.on(({ id, title }) =>
    platform.background.run(`Closing ${title}`, tidyAfter(platform, id)),
  )
  return {
    creation,
    afterUpdate: afterUpdate({ git: platform.git, creation, environments }),
    checks,
    landing,
    deletion,
    handlers: {
      ...creationHandlers({ ...platform, creation, projects, worktrees }),
      ...finishingHandlers(finishing),
      ...landingHandlers({ ...finishing, projects, watcher, proofs, agents, updates, landing }),
      ...cleanupHandlers({ ...assessing, deletion, trash, inbox, watcher }),
      ...proposalHandlers({ ...platform, creation, worktrees, agents }),
      'setup.verify': (request, context) => verifySetup({ ...preparing, apps, checks }, request, context),
    },
    async recover() {
      await deletion.recover()
      await trash.recover()
      creation.recover()
      landing.recover()
    },
  }
}
