import type { Worktree } from '../../shared/methods/worktrees.ts'
import { followLeaving, memberHandlers, pointOthers } from '../lifecycle/bundles/index.ts'
import { Checks, Ledger } from '../lifecycle/checks/index.ts'
import { cleanupHandlers, Deletion, keepDrafts, tidyAfter, Trash } from '../lifecycle/cleanup/index.ts'
import { afterUpdate, Creation, creationHandlers, type ScratchDeps } from '../lifecycle/creation/index.ts'
import { dropPictures } from '../lifecycle/evidence/index.ts'
import {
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
import { wireEvidence } from './evidence.ts'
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
  running: Running,
  shipping: Shipping,
): Lifecycle {
  const { agents, inbox, apps, keyedTerminals } = running
  const { proofs, snapshots, footings, stacks, merges, updates, forges, pullRequests } = shipping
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
  const ledger = new Ledger(platform.store)
  const onPreparing = (worktreeId: string): void => ledger.outdateFailures(worktreeId)
  const reservedFolders = (): string[] => trash.reservedFolders()
  const creation: Creation = new Creation({
    ...preparing,
    ports,
    agents,
    inbox,
    forges,
    onPreparing,
    onPrepared,
    reservedFolders,
  })
  const checks = new Checks({ ...platform, projects, setups, environments, settings })
  const landing = new LandingQueue({
    ...preparing,
    merges,
    footings,
    stacks,
    checks,
    ledger,
    proofs,
    forges,
    pullRequests,
    agents,
    settings,
  })
  const evidence = wireEvidence({ ...preparing, checks, ledger }, checkouts, running, shipping)
  const showFailures = showFailuresInInbox({ ...platform, inbox, landing, worktrees })
  const trash = new Trash({ ...platform, projects, worktrees, ports, agents, creation, copies, isolation })
  trash.goneForGood.on((worktree) => {
    platform.background.run('Dropping snapshots', snapshots.dropAll(worktree))
    platform.background.run('Dropping pictures', dropPictures(platform.home, worktree.id))
    keepDrafts(platform, worktree.id)
  })
  const pointing = { ...platform, worktrees, environments, isolation }
  followLeaving({ ...pointing, trash })
  const membersChanged = (member: Worktree, change: string): Promise<void> =>
    pointOthers(pointing, member, change)
  const assessing = { ...platform, projects, worktrees, agents, proofs, settings, fetcher }
  const stopApps = (worktreeId: string): Promise<void> => apps.stopAll(worktreeId)
  const deletion = new Deletion({
    ...assessing,
    setups,
    environments,
    trash,
    gate,
    stacks,
    stopApps,
    membersChanged,
  })
  const finishing: FinishDeps = { ...platform, projects, worktrees, merges, pullRequests, inbox }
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
      ...memberHandlers({ ...preparing, agents, inbox, creation }),
      ...evidence.handlers,
      ...finishingHandlers(finishing),
      ...landingHandlers({ ...finishing, projects, watcher, proofs, agents, footings, updates, landing }),
      ...cleanupHandlers({ ...assessing, deletion, trash, inbox, watcher, settingsChanged, membersChanged }),
      ...proposalHandlers({ ...platform, creation, worktrees, agents }),
      'setup.verify': (request, context) => verifySetup({ ...preparing, apps, checks }, request, context),
    },
    async recover() {
      await trash.recover()
      creation.recover()
      landing.recover()
      evidence.recover()
      for (const { id } of projects.list()) showFailures(id)
    },
  }
}
