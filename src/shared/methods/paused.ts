// "Mine" is always the worktree's own branch, also in a rebase, where Git calls that side "theirs".
import { z } from 'zod'
import { Id, InWorktree, type Methods } from '../method.ts'
import { AtPath, FileContent, FileStatus } from './files.ts'
import { PausedOperation } from './review.ts'

const Conflict = z.object({
  path: z.string(),
  /** With those that are settled together with it, as the names of a renamed file are. */
  paths: z.array(z.string()),
  kind: z.enum([
    'changed-by-both',
    'added-by-both',
    'deleted-by-mine',
    'deleted-by-theirs',
    'renamed',
    'folder-renamed',
    'binary',
    'submodule',
    'file-or-folder',
  ]),
  /** `markers` ends with the last marker in the file; `undecided` only with a choice. */
  state: z.enum(['markers', 'undecided', 'resolved']),
  /** The file that can be edited, if there is one. */
  editable: z.string().nullable(),
  /** Stands for its sides and its files on disk. */
  digest: z.string(),
})
export type Conflict = z.infer<typeof Conflict>

const Paused = z.object({
  operation: PausedOperation,
  /** The sides' names. */
  mine: z.string(),
  theirs: z.string(),
  /** The commit that is being applied. `number` and `total` are those of a rebase. */
  step: z
    .object({ subject: z.string(), number: z.number().nullable(), total: z.number().nullable() })
    .nullable(),
  conflicts: z.array(Conflict),
  /** The other changed files, and whether going on commits each. */
  others: z.array(z.object({ path: z.string(), status: FileStatus, included: z.boolean() })),
  /** Stands for all that going on would commit. */
  digest: z.string(),
})
export type Paused = z.infer<typeof Paused>

/** Null where that side has nothing. */
const ConflictSide = z
  .object({
    path: z.string(),
    content: z.union([FileContent, z.object({ kind: z.literal('folder'), files: z.array(z.string()) })]),
  })
  .nullable()
export type ConflictSide = z.infer<typeof ConflictSide>

const ConflictSides = z.union([
  /** The places where the lines clash. The rest of the file merges by itself. */
  z.object({ places: z.array(z.object({ line: z.number(), mine: z.string(), theirs: z.string() })) }),
  z.object({ mine: ConflictSide, theirs: ConflictSide }),
])
export type ConflictSides = z.infer<typeof ConflictSides>

const ResolveRequest = AtPath.extend({
  /** `file` takes it as it is on disk. */
  take: z.enum(['mine', 'theirs', 'file']),
  /** The conflict's digest. */
  shown: Id.optional(),
})
export type ResolveRequest = z.infer<typeof ResolveRequest>
export type Resolution = ResolveRequest['take']

const Resolved = z.object({ keptIn: z.string().nullable(), warnings: z.array(z.string()) })
export type Resolved = z.infer<typeof Resolved>

export const pausedMethods = {
  'review.paused': {
    description:
      'The paused merge, rebase, cherry-pick or revert, with its conflicts. Null if there is none.',
    input: InWorktree,
    output: Paused.nullable(),
    agents: { worktreeId: 'own-worktree' },
  },
  'review.conflict': {
    description: 'Both sides of one conflict. Null if there is none at that path.',
    input: AtPath,
    output: ConflictSides.nullable(),
  },
  'merge.resolve': {
    description: 'Settles one conflict. Files that this replaces are kept for 30 days in `keptIn`.',
    input: ResolveRequest,
    output: Resolved,
    agents: { worktreeId: 'own-worktree' },
  },
} satisfies Methods
