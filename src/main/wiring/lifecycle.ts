import type { Worktree } from '../../shared/methods/worktrees.ts'
import { cleanupHandlers, Deletion, keepDrafts, tidyAfter, Trash } from '../lifecycle/cleanup/index.ts'
import { afterUpdate, Creation, creationHandlers, type ScratchDeps } from '../lifecycle/creation/index.ts'
import {
  Checks,
  finishingHandlers,
  landingHandlers,
  LandingQueue,
  showFailuresInInbox,
  type FinishDeps,
} from '../lifecycle/landing/index.ts'
import { proposalHandlers, verifySetup } from '../lifecycle/trial/index.ts'
import type { Foundations } from '../platform/foundations.ts'
import type { AfterUpdate } from '../shipping/branches/index.ts'
import type { HandlersOf } from './area-handlers.ts'
import type { Checkouts } from './checkouts.ts'
import type { Running } from './running.ts'
import type { Shipping } from './shipping.ts'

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
  { proofs, snapshots, footings, stacks, merges, updates, forges, pullRequests }: Shipping,
): Lifecycle {
  const { settings, settingsChanged, fetcher, projects, ports, setups, worktrees, watcher, gate } = checkouts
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
  function onPrepared({ source, projectId }: Worktree): void {
    if (source?.kind === 'pull') pullRequests.stirred.emit(projectId)
  }
  const creation = new Creation({ ...preparing, ports, agents, forges, onPrepared })
  const checks = new Checks({ ...platform, projects, setups, environments, settings })
  const landing = new LandingQueue({
    ...preparing,
    merges,
    footings,
    stacks,
    checks,
    proofs,
    forges,
    pullRequests,
    agents,
    settings,
  })
  const showFailures = showFailuresInInbox({ ...platform, inbox, landing, worktrees })
  const trash = new Trash({ ...platform, projects, worktrees, ports, agents, creation, copies, isolation })
  trash.goneForGood.on((worktree) => {
    platform.background.run('Dropping snapshots', snapshots.dropAll(worktree))
    keepDrafts(platform, worktree.id)
  })
  const assessing = { ...platform, projects, worktrees, agents, proofs, settings, fetcher }
  const stopApps = (worktreeId: string): Promise<void> => apps.stopAll(worktreeId)
  const deletion = new Deletion({ ...assessing, setups, environments, trash, gate, stacks, stopApps })
  const finishing: FinishDeps = { ...platform, worktrees, merges, pullRequests, inbox }
  worktrees.forgotten.on(({ id, title }) =>
    platform.background.run(`Closing ${title}`, tidyAfter(platform, id)),
  )
  return {
    creation,
    afterUpdate: afterUpdate({ git: platform.git, gate, creation, environments }),
    checks,
    landing,
    deletion,
    handlers: {
      ...creationHandlers({ ...platform, creation, projects, worktrees }),
      ...finishingHandlers(finishing),
      ...landingHandlers({ ...finishing, projects, watcher, proofs, agents, footings, updates, landing }),
      ...cleanupHandlers({ ...assessing, deletion, trash, inbox, watcher, settingsChanged }),
      ...proposalHandlers({ ...platform, creation, worktrees, agents }),
      'setup.verify': (request, context) => verifySetup({ ...preparing, apps, checks }, request, context),
    },
    async recover() {
      await trash.recover()
      creation.recover()
      landing.recover()
      for (const { id } of projects.list()) showFailures(id)
    },
  }
}
