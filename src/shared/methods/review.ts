import { z } from 'zod'
import { COMMIT_ID } from '../kinds.ts'
import { Done, Id, InWorktree, Only, Word, type Methods } from '../method.ts'
import { Delivery } from './delivery.ts'
import { AtPath, FileContent, FileStatus } from './files.ts'

export const Commit = z.string().regex(COMMIT_ID, 'must be a full commit id')

/**
 * - `all`: from where the branch left its base to the files on disk.
 * - `uncommitted`: from HEAD to them.
 * - `turn`: the agent's last turn that changed a file.
 * - `unseen`: from each file as it was last marked viewed.
 * - A commit's id: that commit.
 */
const Scope = z.union([z.enum(['all', 'uncommitted', 'turn', 'unseen']), Commit])
export type Scope = z.infer<typeof Scope>

const Staged = z.enum(['no', 'partly', 'yes'])

const ChangedFile = z.object({
  path: z.string(),
  oldPath: z.string().nullable(),
  status: FileStatus,
  added: z.number(),
  removed: z.number(),
  binary: z.boolean(),
  lockfile: z.boolean(),
  /** Null when the file has no uncommitted change. */
  staged: Staged.nullable(),
  viewed: z.boolean(),
})
export type ChangedFile = z.infer<typeof ChangedFile>

const Uncommitted = z.object({
  files: z.array(ChangedFile),
  /** Stands for what a commit would take of them. */
  digest: z.string(),
})
export type Uncommitted = z.infer<typeof Uncommitted>

export const PausedOperation = z.enum(['merge', 'rebase', 'cherry-pick', 'revert'])
export type PausedOperation = z.infer<typeof PausedOperation>

const ChangeSummary = z.object({
  ahead: z.number(),
  behind: z.number(),
  /** That differ from the base, uncommitted ones included. */
  files: z.number(),
  /** Lines, against the base. */
  added: z.number(),
  removed: z.number(),
  /** Files. */
  uncommitted: z.number(),
  /** It has commits of its own, and the base holds all their changes. */
  merged: z.boolean(),
  /** The local base and its remote each have commits that the other lacks. */
  baseDiverged: z.boolean(),
  paused: PausedOperation.nullable(),
})
export type ChangeSummary = z.infer<typeof ChangeSummary>

const BranchState = z.object({
  head: Commit,
  /** What Git has paused here. */
  operation: z.string().nullable(),
  conflicts: z.array(z.string()),
  /** Null with no remote to push to. The counts are of commits that only one side has. */
  remote: z
    .object({
      state: z.enum(['unpublished', 'current', 'ahead', 'behind', 'rewritten', 'diverged']),
      ahead: z.number(),
      behind: z.number(),
    })
    .nullable(),
})
export type BranchState = z.infer<typeof BranchState>

export const Side = z.enum(['before', 'after'])
export type Side = z.infer<typeof Side>
const Line = z.number().int().min(1)

/** `side` and `line` are those of its last changed line. */
const Hunk = z.object({ id: Id, side: Side, line: Line, staged: Staged })
export type Hunk = z.infer<typeof Hunk>

const NewComment = z.object({
  path: Word,
  side: Side,
  firstLine: Line,
  line: Line,
  /** The lines as they were when the comment was written. */
  code: z.string().max(2000),
  text: z.string().trim().min(1).max(10_000),
})
export const Comment = NewComment.extend({
  id: Id,
  /** The agent that wrote it, if the user did not. */
  model: z.string().optional(),
  /** The user has yet to keep it, so it is sent only by itself. */
  suggested: z.boolean().optional(),
})
export type Comment = z.infer<typeof Comment>

const LoggedCommit = z.object({
  id: Commit,
  subject: z.string(),
  body: z.string(),
  author: z.string(),
  time: z.number(),
  /** The base does not have it. */
  own: z.boolean(),
})
export type LoggedCommit = z.infer<typeof LoggedCommit>

const Undoable = z.object({
  turn: z.enum(['none', 'running', 'done', 'undone']),
  /** The undos of turns that can be taken back, newest first. */
  undoneTurns: z.array(z.object({ id: Id, label: z.string(), undoneAt: z.number() })),
  /** The latest discard that is not undone. */
  discard: z.object({ id: Id, label: z.string() }).nullable(),
})
export type Undoable = z.infer<typeof Undoable>

export const LeftAlone = z.object({
  path: z.string(),
  reason: z.enum(['edited-by-user', 'edited-since', 'too-large', 'ignored', 'filtered', 'repository']),
})
export type LeftAlone = z.infer<typeof LeftAlone>

const UndoPreview = z.object({
  files: z.array(z.object({ path: z.string(), effect: z.enum(['change', 'delete', 'create']) })),
  leftAlone: z.array(LeftAlone),
  /** The files that the user changed through Spinney during the turn. Those changes stay. */
  yours: z.array(z.string()),
  /** Stands for all of this, and for the contents of `files` before and after. */
  digest: z.string(),
})
export type UndoPreview = z.infer<typeof UndoPreview>

const Paths = InWorktree.extend({ paths: z.array(Word).min(1).max(100_000) })
const AtHunk = AtPath.extend({ hunkId: Id })
const Discarded = z.object({ id: Id })
export const CommitMessage = z.string().trim().min(1).max(100_000)

export const reviewMethods = {
  'review.summary': {
    unhurried: true,
    description: 'How a checkout differs from its base.',
    input: InWorktree,
    output: ChangeSummary,
    agents: { worktreeId: 'project-worktree' },
  },
  'review.branch': {
    description: 'How a checkout’s branch stands with its remote, and what Git has paused there.',
    input: InWorktree,
    output: BranchState,
  },
  'review.changes': {
    description: 'The files changed in a scope.',
    input: InWorktree.extend({ scope: Scope }),
    output: z.array(ChangedFile),
  },
  'review.uncommitted': {
    description: 'The uncommitted files, with the digest that a commit of them takes as `shown`.',
    input: InWorktree,
    output: Uncommitted,
  },
  'review.diff': {
    description: 'Both sides of one changed file, null where it does not exist, and its uncommitted hunks.',
    input: AtPath.extend({ scope: Scope, oldPath: Word.nullable() }),
    output: z.object({ before: FileContent.nullable(), after: FileContent.nullable(), hunks: z.array(Hunk) }),
  },
  'review.patch': {
    description: 'The changes of a scope as a patch, and its files.',
    input: InWorktree.extend({ only: Only, scope: Scope, withPatch: z.boolean() }),
    output: z.object({ files: z.array(ChangedFile), patch: z.string() }),
    agents: { worktreeId: 'project-worktree' },
  },
  'review.history': {
    description: 'The latest commits, newest first.',
    input: InWorktree.extend({ limit: z.number().int().min(1).max(1000).default(1000) }),
    output: z.array(LoggedCommit),
  },
  'review.markViewed': {
    description: 'Marks files as viewed until their content changes, or takes the mark off.',
    input: Paths.extend({
      scope: Scope,
      viewed: z.boolean(),
      /** When what the user looked at was read. A file that has changed since gets no mark. */
      shownAt: z.number().optional(),
    }),
    output: Done,
  },
  'review.stage': { description: 'Stages files.', input: Paths, output: Done },
  'review.unstage': { description: 'Unstages files.', input: Paths, output: Done },
  'review.stageHunk': {
    description: 'Stages or unstages one hunk.',
    input: AtHunk.extend({ staged: z.boolean() }),
    output: Done,
  },
  'review.discard': {
    description: 'Puts files back as they were committed.',
    input: Paths,
    output: Discarded,
  },
  'review.discardHunk': {
    description: 'Puts one hunk back as it was committed.',
    input: AtHunk,
    output: Discarded,
  },
  'review.undoable': {
    description: 'What can be undone in a checkout.',
    input: InWorktree,
    output: Undoable,
  },
  'review.undoDiscard': {
    description: 'Brings back what was discarded, staged as it was.',
    input: InWorktree.extend({ id: Id }),
    output: Done,
  },
  'review.previewUndo': {
    description:
      'What undoing the last turn would change, or with `undoId` what taking that undo back would.',
    input: InWorktree.extend({ undoId: Id.optional() }),
    output: UndoPreview,
  },
  'review.undoTurn': {
    description: 'Takes the agent’s last turn out of the files, or with `undone` false puts it back.',
    input: InWorktree.extend({
      undone: z.boolean(),
      /** Which undo to take back. By default, that of the last turn. */
      undoId: Id.optional(),
      /** The preview's digest. Without it, a file that would be left alone stops the whole change. */
      shown: Id.optional(),
      leaveOut: z.array(Word).max(100_000).default([]),
    }),
    output: Done,
  },
  'review.commit': {
    description: 'Commits what is staged, or everything if nothing is.',
    input: InWorktree.extend({ message: CommitMessage, shown: Id.optional() }),
    output: z.object({ commit: z.string() }),
  },
  'review.amend': {
    description: 'Adds what is staged, or everything if nothing is, to the last commit.',
    input: InWorktree.extend({ message: CommitMessage.optional(), shown: Id.optional() }),
    output: z.object({ commit: z.string() }),
  },
  'comments.list': {
    description: 'The line comments that have not been sent.',
    input: InWorktree,
    output: z.array(Comment),
  },
  'comments.save': {
    description: 'Adds a line comment, or with `id` changes one.',
    input: InWorktree.extend({ ...NewComment.shape, id: Id.optional() }),
    output: Done,
  },
  'comments.keep': {
    description: 'Makes a model’s suggestion one of the comments that wait to be sent.',
    input: InWorktree.extend({ id: Id }),
    output: Done,
  },
  'comments.remove': {
    description: 'Drops a line comment.',
    input: InWorktree.extend({ id: Id }),
    output: Done,
  },
  'comments.send': {
    description:
      'Gives line comments to the agent as one message: these, or all but those that are only suggested.',
    input: InWorktree.extend({ ids: z.array(Id).min(1).max(1000).optional() }),
    output: Delivery,
  },
} satisfies Methods
