import { z } from 'zod'
import { Id, InProject, InWorktree, Word, type Methods } from '../method.ts'
import { Delivery } from './delivery.ts'

/** Two branches whose merge would stop at these files. `bId` is null where `b` is the base of `a`. */
const Clash = z.object({
  a: z.string(),
  b: z.string(),
  files: z.array(z.string()),
  aId: Id,
  bId: Id.nullable(),
})
export type Clash = z.infer<typeof Clash>

const Forecast = z.object({
  pairs: z.array(Clash),
  /** The branches with something to land, those that disturb the fewest first. */
  order: z.array(z.string()),
  /** Worktrees that could not be looked at. */
  skipped: z.array(z.object({ branch: z.string(), why: z.string() })),
})
export type Forecast = z.infer<typeof Forecast>

/** The same place in a file, as each side has it. */
const Region = z.object({ line: z.number(), a: z.string(), b: z.string() })
export type Region = z.infer<typeof Region>

/** No regions: it is binary, or one side deleted or moved it. */
const ClashingFile = z.object({ path: z.string(), regions: z.array(Region) })
export type ClashingFile = z.infer<typeof ClashingFile>

/** With a null `otherId`, against the base. */
const Between = InWorktree.extend({ otherId: Id.nullable() })

const Changer = z.object({
  branch: z.string(),
  title: z.string(),
  paths: z.array(z.string()),
  /** Those of them that clash with the asking worktree's changes. */
  conflicts: z.array(z.string()),
})

export const conflictMethods = {
  'conflicts.forecast': {
    unhurried: true,
    description:
      'Which of the project’s worktrees would conflict with each other or with their base, uncommitted work included.',
    input: InProject.extend({
      fresh: z
        .boolean()
        .default(true)
        .describe('Look at every worktree again, rather than go by the file watcher.'),
    }),
    output: Forecast,
    agents: { projectId: 'own-project' },
    tool: 'list_conflicts',
  },
  'conflicts.lines': {
    description: 'The clashing lines of one pair.',
    input: InProject.extend({ aId: Id, bId: Id.nullable() }),
    output: z.array(ClashingFile),
  },
  'conflicts.whoChanges': {
    description:
      'Which other worktrees are changing a file or folder, uncommitted work included. Ask before a wide edit.',
    input: InWorktree.extend({ path: Word.describe('Relative to the worktree, or absolute.') }),
    output: z.array(Changer),
    agents: { worktreeId: 'own-worktree' },
    tool: 'who_is_changing',
  },
  'conflicts.tell': {
    description: 'Tells the agents on both sides of a clash, with the lines.',
    input: Between,
    output: z.array(Delivery),
  },
} satisfies Methods
