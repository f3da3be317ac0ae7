import type { Handlers } from '../../shared/method.ts'
import type { forgeMethods } from '../../shared/methods/forge.ts'
import type { mergeMethods } from '../../shared/methods/merge.ts'
import type { reviewMethods } from '../../shared/methods/review.ts'
import type { creationMethods } from '../../shared/methods/worktrees.ts'
import type { Agents } from '../agents/agents.ts'
import { recordIgnored } from '../cleanup/ignored-files.ts'
import { Creation } from '../creation/creation.ts'
import { creationHandlers } from '../creation/handlers.ts'
import type { Inbox } from '../inbox/inbox.ts'
import { mergeHandlers } from '../merge/handlers.ts'
import { Merges } from '../merge/merges.ts'
import { Changes } from '../review/changes.ts'
import { reviewHandlers } from '../review/handlers.ts'
import type { KeyedTerminals } from '../secrets/keyed-terminals.ts'
import type { Core } from './core.ts'

/** A branch's way from its creation to its merge. */
export interface BranchFeatures {
  creation: Creation
  changes: Changes
  merges: Merges
  handlers: Handlers<
    typeof creationMethods & typeof reviewMethods & typeof mergeMethods & typeof forgeMethods
  >
}

export function wireBranches(
  core: Core & { agents: Agents; inbox: Inbox; keyedTerminals: KeyedTerminals },
): BranchFeatures {
  const creation = new Creation({
    ...core,
    onPrepared: async (worktree) =>
      recordIgnored(core, worktree, (await core.environments.usableSetup(worktree.projectId)).disposable),
  })
  const features = { creation, changes: new Changes(core), merges: new Merges(core) }
  const all = { ...core, ...features }
  return {
    ...features,
    handlers: { ...creationHandlers(all), ...reviewHandlers(all), ...mergeHandlers(all) },
  }
}
