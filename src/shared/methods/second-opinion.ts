import { z } from 'zod'
import { Done, Id, InWorktree, Word, type Methods } from '../method.ts'
import { AgentChoice } from './programs.ts'
import { Comment } from './review.ts'

export const SecondOpinion = z.object({
  agentId: Id,
  /** The reviewing agent, and its model if one was named. */
  reviewer: z.string(),
  /** The files that it was asked about. */
  tree: z.string(),
  state: z.enum(['reading', 'done', 'failed']),
  /** Its own words, or why it failed. */
  summary: z.string(),
  findings: z.number(),
  /** It was told once to hand in its review. */
  reminded: z.boolean(),
})
export type SecondOpinion = z.infer<typeof SecondOpinion>

const Line = z.number().int().min(1)
const Finding = z.object({
  path: Word.describe('From the repository’s root.'),
  line: Line.describe('In the file as it is now; for a deleted file, as it was.'),
  endLine: Line.optional(),
  text: z.string().trim().min(1).max(2000),
})
export type Finding = z.infer<typeof Finding>

export const secondOpinionMethods = {
  'opinions.ask': {
    description: 'Has a second agent read a worktree’s diff against its task.',
    input: InWorktree.extend(AgentChoice.shape),
    output: SecondOpinion,
  },
  'opinions.get': {
    description: 'The latest such review of a worktree.',
    input: InWorktree,
    output: SecondOpinion.nullable(),
  },
  'opinions.wait': {
    description: 'Returns a review, with its findings, once it has ended.',
    input: InWorktree,
    /** What the reviewer waits for. */
    item: z.string(),
    output: SecondOpinion.extend({
      comments: z.array(Comment),
      /** The files are still those that it was asked about. */
      current: z.boolean(),
    }),
  },
  'opinions.cancel': { description: 'Stops the reviewer.', input: InWorktree, output: Done },
  'opinions.submit': {
    description:
      'Hands in the review of a diff that Spinney asked you for. The user sees each finding at its line.',
    input: InWorktree.extend({
      findings: z.array(Finding).max(30),
      summary: z
        .string()
        .trim()
        .max(4000)
        .default('')
        .describe('Whether the change does what its task asks.'),
    }),
    output: z.string(),
    agents: { worktreeId: 'own-worktree' },
    tool: 'submit_review',
  },
} satisfies Methods
