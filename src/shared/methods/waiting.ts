import { z } from 'zod'
import { MAX_WAIT_SECONDS } from '../limits.ts'
import { Id, InWorktree, type Methods } from '../method.ts'

/** How the work in a worktree stands. */
const Standing = z.object({
  state: z.enum(['preparing', 'queued', 'working', 'needs-you', 'limited', 'failed', 'no-agent', 'done']),
  /** Nothing more happens there without the user. */
  settled: z.boolean(),
  detail: z.string(),
  agentId: Id.nullable(),
})
export type Standing = z.infer<typeof Standing>

export const waitingMethods = {
  'agents.wait': {
    description:
      'Returns once each agent of a worktree has finished, failed or needs the user, or else when the time is up.',
    input: InWorktree.extend({
      timeoutSeconds: z.number().min(0).max(MAX_WAIT_SECONDS).default(MAX_WAIT_SECONDS),
    }),
    output: Standing,
    agents: { worktreeId: 'project-worktree' },
  },
} satisfies Methods
