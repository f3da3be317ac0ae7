import { z } from 'zod'
import { Done, InWorktree, type Methods } from '../method.ts'
import { CommitMessage } from './review.ts'

export const mergeMethods = {
  'merge.run': {
    description: "Merges a worktree's branch into its base.",
    input: InWorktree.extend({
      squash: z.boolean().default(false),
      /** Commits uncommitted changes first; without it they fail with `uncommitted-changes`. */
      commit: z.boolean().default(false),
      message: CommitMessage.optional(),
    }),
    output: z.object({ branch: z.string(), base: z.string(), commit: z.string() }),
  },
  'merge.reconcileBase': {
    description: 'Merges the remote base into the local one, after `base-diverged`.',
    input: InWorktree,
    output: Done,
  },
} satisfies Methods
