import { Accounts } from '../shipping/forge/accounts.ts'
import type { AfterUpdate } from '../shipping/branches/updates.ts'
import { Changes } from '../shipping/review/changes.ts'
import type { Checkouts } from './checkouts.ts'
import { Comments } from '../shipping/review/comments.ts'
import { Forecaster } from '../shipping/forecast/forecast.ts'
import { Forges } from '../shipping/forge/forges.ts'
import type { Foundations } from '../platform/foundations.ts'
import type { HandlersOf } from './area-handlers.ts'
import { Merges } from '../shipping/branches/merges.ts'
import { Poller } from '../shipping/forge/poller.ts'
import { Proofs } from '../shipping/merge-proof/proofs.ts'
import { PullRequests } from '../shipping/forge/pull-requests.ts'
import type { Running } from './running.ts'
import { Scopes } from '../shipping/review/scopes.ts'
import { Snapshots } from '../shipping/review/snapshots.ts'
import { TurnSnapshots } from '../shipping/review/turn-snapshots.ts'
import { Updates } from '../shipping/branches/updates.ts'
import { conflictHandlers } from '../shipping/forecast/handlers.ts'
import { forgeHandlers } from '../shipping/forge/handlers.ts'
import { mergeHandlers } from '../shipping/branches/handlers.ts'
import { reviewHandlers } from '../shipping/review/handlers.ts'

export interface Shipping {
  proofs: Proofs
  changes: Changes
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
  const snapshots = new Snapshots({ ...platform, projects, worktrees })
  const scopes = new Scopes({ ...platform, worktrees, snapshots })
  const changes = new Changes({ ...platform, worktrees, proofs, scopes })
  const turnSnapshots = new TurnSnapshots({ ...platform, worktrees, agents, snapshots })
  const comments = new Comments({ ...platform, agents, scopes })
  const merges = new Merges({ ...platform, projects, worktrees, watcher, gate, fetcher })
  const updates = new Updates({ ...platform, worktrees, gate, merges, agents, afterUpdate })
  const accounts = new Accounts({ ...platform, keychain })
  const forges = new Forges({ ...platform, projects, accounts })
  const pullRequests = new PullRequests({ ...platform, projects, worktrees, watcher, forges, merges })
  const poller = new Poller({ projects, worktrees, pullRequests })
  platform.background.signal.addEventListener('abort', () => poller.stop())
  const forecaster = new Forecaster({ ...platform, projects, worktrees, watcher, proofs })
  return {
    proofs,
    changes,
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
        turnSnapshots,
        comments,
      }),
      ...mergeHandlers({ merges, updates }),
      ...forgeHandlers({ ...platform, worktrees, agents, accounts, forges, pullRequests, poller }),
      ...conflictHandlers({ forecaster, worktrees, agents }),
    },
  }
}
