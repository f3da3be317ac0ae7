import { z } from 'zod'
import { Done, InProject, InWorktree, Word, type Methods } from '../method.ts'
import { Committing } from './merge.ts'

export const stackMethods = {
  'stacks.changeBase': {
    description:
      'Gives a worktree another base, moves its own commits there and retargets its pull request. On `merge-conflict` the rebase stays paused.',
    input: InWorktree.extend({ ...Committing.shape, base: Word }),
    output: z.object({
      branch: z.string(),
      base: z.string(),
      prepared: z.boolean(),
      warnings: z.array(z.string()),
    }),
  },
  'remotes.status': {
    description:
      'When a project’s bases were last fetched, and why the last try failed. Null with no remote.',
    input: InProject,
    output: z.object({ fetchedAt: z.number().nullable(), failure: z.string().nullable() }).nullable(),
  },
  'remotes.fetch': {
    description: 'Fetches the bases and branches of a project’s worktrees.',
    input: InProject,
    output: Done,
  },
} satisfies Methods
