import { z } from 'zod'
import { Done, InWorktree, Word, type Methods } from '../method.ts'
import { AtPath, FileContent, FileStatus } from './files.ts'

/** `all`: from where the branch left its base to the files on disk. `uncommitted`: from HEAD to them. */
const Scope = z.enum(['all', 'uncommitted'])
export type Scope = z.infer<typeof Scope>

const ChangedFile = z.object({
  path: z.string(),
  oldPath: z.string().nullable(),
  status: FileStatus,
  added: z.number(),
  removed: z.number(),
  binary: z.boolean(),
  /** Null when the file has no uncommitted change. */
  staged: z.enum(['no', 'partly', 'yes']).nullable(),
})
export type ChangedFile = z.infer<typeof ChangedFile>

const ChangeSummary = z.object({
  ahead: z.number(),
  behind: z.number(),
  /** Lines, against the base. */
  added: z.number(),
  removed: z.number(),
  /** Files. */
  uncommitted: z.number(),
  /** It has commits of its own, and the base holds all their changes. */
  merged: z.boolean(),
  /** The local base and its remote each have commits that the other lacks. */
  baseDiverged: z.boolean(),
})
export type ChangeSummary = z.infer<typeof ChangeSummary>

const Paths = InWorktree.extend({ paths: z.array(Word).min(1).max(100_000) })
export const CommitMessage = z.string().trim().min(1).max(100_000)

export const reviewMethods = {
  'review.summary': {
    description: 'How a checkout differs from its base.',
    input: InWorktree,
    output: ChangeSummary,
  },
  'review.changes': {
    description: 'The files changed in a scope.',
    input: InWorktree.extend({ scope: Scope }),
    output: z.array(ChangedFile),
  },
  'review.diff': {
    description: 'Both sides of one changed file; null where it does not exist.',
    input: AtPath.extend({ scope: Scope, oldPath: Word.nullable() }),
    output: z.object({ before: FileContent.nullable(), after: FileContent.nullable() }),
  },
  'review.stage': { description: 'Stages files.', input: Paths, output: Done },
  'review.unstage': { description: 'Unstages files.', input: Paths, output: Done },
  'review.commit': {
    description: 'Commits what is staged, or everything if nothing is.',
    input: InWorktree.extend({ message: CommitMessage }),
    output: z.object({ commit: z.string() }),
  },
} satisfies Methods
