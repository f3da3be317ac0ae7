import { z } from 'zod'
import { Done, Id, InWorktree, Only, withMembers, Word, type Methods } from '../method.ts'
import { Delivery } from './delivery.ts'
import { MergeMethod } from './forge.ts'
import { pausedMethods } from './paused.ts'
import { Commit, CommitMessage } from './review.ts'

export const Committing = z.object({
  commit: z
    .boolean()
    .default(false)
    .describe('Commit uncommitted changes first. Otherwise they are refused.'),
  message: CommitMessage.optional().describe('The message of the commits that this makes.'),
  shown: z
    .record(Id, Id)
    .optional()
    .describe(
      'For the window: by worktree id, the digest of the changes on screen. Only those are committed.',
    ),
})
export type Committing = z.infer<typeof Committing>

const MergeRequest = InWorktree.extend({
  ...Committing.shape,
  squash: z.boolean().default(false).describe('As one commit.'),
  method: MergeMethod.optional().describe(
    'For a pull request. By default, the first that the repository allows.',
  ),
  head: Commit.optional().describe('The commit that was reviewed. By default, the branch’s tip now.'),
  local: z
    .boolean()
    .default(false)
    .describe('Merge here even if there is a pull request. For the user only.'),
  despite: z
    .array(z.string().max(10_000))
    .max(1000)
    .optional()
    .describe('For the window: the reasons against merging that the user has accepted. Any other stops it.'),
})
export type MergeRequest = z.infer<typeof MergeRequest>

const Merged = z.object({
  branch: z.string(),
  base: z.string(),
  /** Null if it was stopped, and while the pull request waits in the forge's merge queue. */
  commit: z.string().nullable(),
  pullRequest: z.number().nullable(),
  /** What speaks against the merge, such as a failed check. */
  warnings: z.array(z.string()),
  /** `despite` lacked one of the warnings, so the branch at this commit was not merged. */
  stoppedAt: Commit.optional(),
})
export type Merged = z.infer<typeof Merged>

const UpdateRequest = InWorktree.extend({
  ...Committing.shape,
  rebase: z.boolean().default(false).describe('Rebase instead of merging.'),
  from: z
    .enum(['base', 'remote'])
    .default('base')
    .describe('"remote" takes in what others pushed to this branch.'),
  only: Only,
})
export type UpdateRequest = z.infer<typeof UpdateRequest>

const CaughtUp = z.object({
  /** Dependencies or migrations changed, and the setup ran again. */
  prepared: z.boolean(),
  warnings: z.array(z.string()),
})
export type CaughtUp = z.infer<typeof CaughtUp>

const Updated = CaughtUp.extend({
  branch: z.string(),
  from: z.string(),
  /** How many it took in. */
  commits: z.number(),
})
export type Updated = z.infer<typeof Updated>

export const Pushed = z.object({ branch: z.string(), remote: z.string(), commit: z.string() })
export type Pushed = z.infer<typeof Pushed>

export const mergeMethods = {
  'merge.update': {
    description:
      'Fetches, then brings the base’s new commits into the worktree. On `merge-conflict` the merge or rebase stays paused: resolve the files, then continue it with Git.',
    input: UpdateRequest,
    output: withMembers(Updated),
    agents: { worktreeId: 'own-worktree' },
    tool: 'update_from_base',
  },
  ...pausedMethods,
  'merge.continue': {
    description:
      'Goes on with a paused merge, rebase, cherry-pick or revert, with its files as they are on disk. It refuses while a conflict is open.',
    input: InWorktree.extend({ shown: Id.optional() }),
    output: CaughtUp,
    agents: { worktreeId: 'own-worktree' },
  },
  'merge.abort': {
    description:
      'Gives up a paused merge or rebase. Files that this replaces are kept for 30 days in `keptIn`.',
    input: InWorktree,
    output: z.object({ keptIn: z.string().nullable() }),
    agents: { worktreeId: 'own-worktree' },
  },
  'merge.sendConflicts': {
    description:
      'Updates from the base unless that is under way, and asks the agent to resolve the open conflicts, or the one at the path `only`. Null if there were none.',
    input: InWorktree.extend({ only: Word.optional() }),
    output: Delivery.nullable(),
  },
  'merge.reconcileBase': {
    description: 'Merges the remote base into the local one, after `base-diverged`.',
    input: InWorktree,
    output: Done,
  },
} satisfies Methods

export const finishingMethods = {
  'merge.push': {
    description: 'Pushes the worktree’s branch, and no other.',
    input: InWorktree.extend({
      force: z
        .boolean()
        .default(false)
        .describe(
          'Replace the branch’s own earlier commits, after a rebase or an amend. An agent needs the user’s approval.',
        ),
      only: Only,
    }),
    output: withMembers(Pushed),
    agents: { worktreeId: 'own-worktree' },
    tool: 'push_branch',
  },
  'merge.run': {
    description:
      'Merges the worktree’s branch into its base: through its pull request if it has one, else locally. An agent needs the user’s approval, and is refused while a check is red or running.',
    input: MergeRequest,
    output: Merged,
    agents: { worktreeId: 'own-worktree', local: 'user-only' },
    tool: 'merge_branch',
  },
} satisfies Methods
