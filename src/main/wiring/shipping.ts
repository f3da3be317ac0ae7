import type { Worktree } from '../../shared/methods/worktrees.ts'
import type { Foundations } from '../platform/foundations.ts'
import {
  BaseFetching,
  changeBase,
  Footings,
  mergeHandlers,
  Merges,
  PausedWork,
  Stacks,
  Updates,
  type AfterUpdate,
} from '../shipping/branches/index.ts'
import { conflictHandlers, Forecaster } from '../shipping/forecast/index.ts'
import {
  Accounts,
  Discussions,
  forgeHandlers,
  Forges,
  Poller,
  PullRequests,
} from '../shipping/forge/index.ts'
import { Proofs } from '../shipping/merge-proof/index.ts'
import {
  Changes,
  Comments,
  reviewHandlers,
  Scopes,
  Snapshots,
  TurnSnapshots,
  TurnUndo,
} from '../shipping/review/index.ts'
import type { HandlersOf } from './area-handlers.ts'
import type { Checkouts } from './checkouts.ts'
import type { Running } from './running.ts'

export interface Shipping {
  proofs: Proofs
  changes: Changes
  scopes: Scopes
  snapshots: Snapshots
  turnSnapshots: TurnSnapshots
  comments: Comments
  footings: Footings
  stacks: Stacks
  merges: Merges
  updates: Updates
  accounts: Accounts
  forges: Forges
  pullRequests: PullRequests
  discussions: Discussions
  handlers: HandlersOf<'shipping'>
}

interface FromAbove {
  afterUpdate: AfterUpdate
}

export function wireShipping(
  platform: Foundations,
  { projects, worktrees, watcher, gate, fetcher, settings, settingsChanged }: Checkouts,
  { agents, keychain }: Running,
  { afterUpdate }: FromAbove,
): Shipping {
  const proofs = new Proofs({ ...platform, projects })
  const footings = new Footings({ ...platform, projects, worktrees, proofs })
  const snapshots = new Snapshots({ ...platform, projects })
  const scopes = new Scopes({ ...platform, worktrees, snapshots, footings })
  const changes = new Changes({ ...platform, worktrees, proofs, scopes, footings })
  const turnSnapshots = new TurnSnapshots({ ...platform, worktrees, agents, snapshots })
  gate.aroundChange = (worktree, change) => turnSnapshots.asUsersChange(worktree, change)
  const turnUndo = new TurnUndo({ ...platform, agents, snapshots, turnSnapshots })
  const comments = new Comments({ ...platform, worktrees, agents, scopes })
  async function retarget(worktree: Worktree, formerBase: string): Promise<void> {
    if (pullRequests.known(worktree)?.base === formerBase)
      await pullRequests.retarget(worktree, worktree.base)
  }
  const moving = { ...platform, projects, worktrees, gate, agents, proofs, footings, afterUpdate, retarget }
  const stacks: Stacks = new Stacks({
    ...moving,
    askForge: (worktree) => pullRequests.current(worktree),
    pullOf: (worktree) => pullRequests.known(worktree),
  })
  const merges = new Merges({ ...platform, projects, worktrees, watcher, gate, fetcher, stacks })
  const updates = new Updates({ ...moving, merges, stacks })
  const paused = new PausedWork({ ...moving, updates })
  const fetching = new BaseFetching({
    ...platform,
    projects,
    worktrees,
    watcher,
    fetcher,
    settings,
    settingsChanged,
  })
  const accounts = new Accounts({ ...platform, keychain })
  const forges = new Forges({ ...platform, projects, accounts })
  const pullRequests = new PullRequests({ ...platform, projects, worktrees, watcher, forges, merges })
  pullRequests.changed.on(({ projectId }) =>
    platform.background.run('Following a stack', stacks.follow(projectId)),
  )
  const discussions = new Discussions({ ...platform, forges, pullRequests })
  const poller = new Poller({ projects, worktrees, forges, pullRequests })
  platform.background.signal.addEventListener('abort', () => poller.stop())
  const forecaster = new Forecaster({ ...platform, projects, worktrees, watcher, proofs, footings })
  return {
    proofs,
    changes,
    scopes,
    snapshots,
    turnSnapshots,
    comments,
    footings,
    stacks,
    merges,
    updates,
    accounts,
    forges,
    pullRequests,
    discussions,
    handlers: {
      ...reviewHandlers({
        ...platform,
        worktrees,
        gate,
        changes,
        scopes,
        snapshots,
        turnUndo,
        comments,
      }),
      ...mergeHandlers({ merges, updates, paused }),
      'stacks.changeBase': (request) => changeBase({ ...moving, merges, stacks }, request),
      'remotes.status': ({ projectId }) => fetching.status(projectId),
      'remotes.fetch': ({ projectId }) => fetching.fetch(projectId),
      ...forgeHandlers({
        ...platform,
        worktrees,
        agents,
        accounts,
        forges,
        pullRequests,
        discussions,
        poller,
      }),
      ...conflictHandlers({ forecaster, worktrees, agents }),
    },
  }
}
