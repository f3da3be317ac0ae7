import { z } from 'zod'
import { Id, InWorktree, type Methods } from '../method.ts'

export const cleanupMethods = {
  'cleanup.remove': {
    description:
      "Removes a worktree's folder. Refuses with `unsaved-work` if anything in it exists nowhere else.",
    input: InWorktree,
    output: z.object({ id: Id, branchDeleted: z.boolean() }),
  },
} satisfies Methods
