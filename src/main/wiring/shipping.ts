import type { Foundations } from '../platform/foundations.ts'
import { mergeHandlers, Merges, PausedWork, Updates, type AfterUpdate } from '../shipping/branches/index.ts'
import { conflictHandlers, Forecaster } from '../shipping/forecast/index.ts'
import { Accounts, forgeHandlers, Forges, Poller, PullRequests } from '../shipping/forge/index.ts'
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
  snapshots: Snapshots
  merges: Merges
  updates: Updates
  forges: Forges
  pullRequests: PullRequests
  handlers: HandlersOf<'shipping'>
}

interface FromAbove {
  afterUpdate: AfterUpdate
}

export function wireShipping(
  platform: Foundations,
  { projects, worktrees, watcher, gate, fetcher }: Checkouts,
  { agents, keychain }: Running,
  { afterUpdate }: FromAbove,
): Shipping {
  const proofs = new Proofs({ ...platform, projects })
  const snapshots = new Snapshots({ ...platform, projects })
  const scopes = new Scopes({ ...platform, worktrees, snapshots })
  const changes = new Changes({ ...platform, worktrees, proofs, scopes })
  const turnSnapshots = new TurnSnapshots({ ...platform, worktrees, agents, snapshots })
  gate.aroundChange = (worktree, change) => turnSnapshots.asUsersChange(worktree, change)
  const turnUndo = new TurnUndo({ ...platform, agents, snapshots, turnSnapshots })
  const comments = new Comments({ ...platform, agents, scopes })
  const merges = new Merges({ ...platform, projects, worktrees, watcher, gate, fetcher })
  const updates = new Updates({ ...platform, worktrees, gate, merges, afterUpdate })
  const paused = new PausedWork({ ...platform, worktrees, gate, updates, agents, afterUpdate })
  const accounts = new Accounts({ ...platform, keychain })
  const forges = new Forges({ ...platform, projects, accounts })
  const pullRequests = new PullRequests({ ...platform, projects, worktrees, watcher, forges, merges })
  const poller = new Poller({ projects, worktrees, pullRequests })
  platform.background.signal.addEventListener('abort', () => poller.stop())
  const forecaster = new Forecaster({ ...platform, projects, worktrees, watcher, proofs })
  return {
    proofs,
    changes,
    snapshots,
    merges,
    updates,
    forges,
    pullRequests,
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
      ...forgeHandlers({ ...platform, worktrees, agents, accounts, forges, pullRequests, poller }),
      ...conflictHandlers({ forecaster, worktrees, agents }),
    },
  }
}
