import type { Handlers } from '../../shared/method.ts'
import type { forgeMethods } from '../../shared/methods/forge.ts'
import type { mergeMethods } from '../../shared/methods/merge.ts'
import type { reviewMethods } from '../../shared/methods/review.ts'
import type { creationMethods } from '../../shared/methods/worktrees.ts'
import type { Agents } from '../running/agents/agents.ts'
import { recordIgnored } from '../lifecycle/cleanup/ignored-files.ts'
import { afterUpdate } from '../lifecycle/creation/after-update.ts'
import { Creation } from '../lifecycle/creation/creation.ts'
import { creationHandlers } from '../lifecycle/creation/handlers.ts'
import { Accounts } from '../shipping/forge/accounts.ts'
import { Forges } from '../shipping/forge/forges.ts'
import { forgeHandlers } from '../shipping/forge/handlers.ts'
import { Poller } from '../shipping/forge/poller.ts'
import { PullRequests } from '../shipping/forge/pull-requests.ts'
import type { Inbox } from '../running/inbox/inbox.ts'
import { mergeHandlers } from '../shipping/branches/handlers.ts'
import { Merges } from '../shipping/branches/merges.ts'
import { Updates, type AfterUpdate } from '../shipping/branches/updates.ts'
import { Changes } from '../shipping/review/changes.ts'
import { Comments } from '../shipping/review/comments.ts'
import { reviewHandlers } from '../shipping/review/handlers.ts'
import { Scopes } from '../shipping/review/scopes.ts'
import { Snapshots } from '../shipping/review/snapshots.ts'
import { TurnSnapshots } from '../shipping/review/turn-snapshots.ts'
import type { KeyedTerminals } from '../running/secrets/keyed-terminals.ts'
import type { Core } from './core.ts'

/** A branch's way from its creation to its merge. */
export interface BranchFeatures {
  creation: Creation
  afterUpdate: AfterUpdate
  changes: Changes
  merges: Merges
  updates: Updates
  forges: Forges
  pullRequests: PullRequests
  handlers: Handlers<
    typeof creationMethods & typeof reviewMethods & typeof mergeMethods & typeof forgeMethods
  >
}

export function wireBranches(
  core: Core & { agents: Agents; inbox: Inbox; keyedTerminals: KeyedTerminals },
): BranchFeatures {
  const accounts = new Accounts(core)
  const snapshots = new Snapshots(core)
  const base = {
    ...core,
    accounts,
    snapshots,
    scopes: new Scopes({ ...core, snapshots }),
    forges: new Forges({ ...core, accounts }),
    merges: new Merges(core),
  }
  const pullRequests = new PullRequests(base)
  const creation = new Creation({
    ...base,
    async onPrepared(worktree) {
      if (worktree.source?.kind === 'pull') pullRequests.stirred.emit(worktree.projectId)
      await recordIgnored(
        core,
        worktree,
        (await core.environments.usableSetup(worktree.projectId)).disposable,
      )
    },
  })
  const catchUp = afterUpdate({ ...base, creation })
  const features = {
    pullRequests,
    creation,
    afterUpdate: catchUp,
    forges: base.forges,
    merges: base.merges,
    changes: new Changes(base),
    updates: new Updates({ ...base, afterUpdate: catchUp }),
  }
  const poller = new Poller({ ...core, ...features })
  core.background.signal.addEventListener('abort', () => poller.stop())
  const all = {
    ...base,
    ...features,
    poller,
    turnSnapshots: new TurnSnapshots(base),
    comments: new Comments(base),
  }
  return {
    ...features,
    handlers: {
      ...creationHandlers(all),
      ...reviewHandlers(all),
      ...mergeHandlers(all),
      ...forgeHandlers(all),
    },
  }
}
