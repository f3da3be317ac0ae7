import { z } from 'zod'
import { Id, InWorktree, type Methods } from '../method.ts'

const Proof = z.object({
  verdict: z.enum(['held', 'not-held', 'unknown']),
  reason: z.string(),
  /** How it came to be held. */
  how: z.enum(['ancestor', 'empty', 'rewritten', 'forge']).optional(),
})
export type Proof = z.infer<typeof Proof>

export const cleanupMethods = {
  'cleanup.remove': {
    description:
      "Removes a worktree's folder. Refuses with `unsaved-work` if anything in it exists nowhere else.",
    input: InWorktree,
    output: z.object({ id: Id, branchDeleted: z.boolean() }),
  },
} satisfies Methods
