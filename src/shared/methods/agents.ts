import { z } from 'zod'
import { MAX_TASK_BYTES } from '../limits.ts'
import { Done, Id, InWorktree, type Methods } from '../method.ts'
import { AgentChoice, PERMISSION_MODES, programMethods } from './programs.ts'

export const AgentMessage = z
  .string()
  .refine(
    (text) => new TextEncoder().encode(text).length <= MAX_TASK_BYTES,
    `must be at most ${MAX_TASK_BYTES} bytes`,
  )

export const Agent = z.object({
  id: Id,
  projectId: Id,
  worktreeId: Id,
  name: z.string(),
  label: z.string(),
  state: z.enum(['queued', 'starting', 'working', 'needs-you', 'done', 'failed', 'limited', 'exited']),
  /** Spinney gives it its turns: in a group, or to review a diff. Null for one that the user talks to. */
  job: z.enum(['lane', 'review']).nullable(),
  /** What it waits for, or why it failed. */
  detail: z.string(),
  /** The start of its first task. */
  topic: z.string(),
  model: z.string().nullable(),
  permissionMode: z.enum(PERMISSION_MODES),
  /** Its latest turn. `expected`: it has a task that it has not taken up yet. */
  turn: z.enum(['none', 'expected', 'open', 'finished', 'interrupted', 'failed']),
  /** How many turns it has begun. */
  turns: z.number(),
  /** It has finished or failed, and nobody has looked. */
  unread: z.boolean(),
  /** Its program ended by itself in the middle of a turn; the state is `failed`. */
  died: z.boolean(),
  /** Null while its program runs, and once its terminal is gone. */
  exitCode: z.number().nullable(),
  /** Set in the state `limited`. With `resumes`, Spinney tells it to go on when the limit is reset. */
  limit: z.object({ resetsAt: z.number().nullable(), resumes: z.boolean() }).nullable(),
  /** Its program was ended to free memory; the state is `exited`. */
  asleep: z.boolean(),
  /** Resuming brings its conversation back, rather than a new one. */
  resumable: z.boolean(),
  /** A sentence for each thing that this version of its program cannot do for Spinney. */
  missing: z.array(z.string()),
  pid: z.number().nullable(),
  terminalId: Id.nullable(),
})
export type Agent = z.infer<typeof Agent>

const OfAgent = z.object({ agentId: Id })

export const agentMethods = {
  ...programMethods,
  'agents.list': {
    description: 'The agents that have a card, oldest first: all, or those of one project or worktree.',
    input: z.object({
      projectId: Id.optional(),
      worktreeId: Id.optional(),
      /** Those whose card was closed, and whose conversation can be resumed. */
      closed: z.boolean().default(false),
    }),
    output: z.array(Agent),
    agents: { projectId: 'own-project', worktreeId: 'project-worktree' },
  },
  'agents.start': {
    description: 'Starts an agent in a checkout.',
    input: InWorktree.extend({ task: AgentMessage.default(''), ...AgentChoice.shape }),
    output: Agent,
  },
  'agents.send': {
    description:
      'Gives an agent a message once it can take one. By default the worktree’s latest agent, which is resumed or started if need be.',
    input: InWorktree.extend({
      agentId: Id.optional(),
      text: AgentMessage,
      lasting: z.boolean().optional().describe('It waits on if the caller leaves, or Spinney restarts.'),
    }),
    /** A `lasting` one is stored, and will arrive or be reported whatever becomes of the caller. */
    item: z.literal('accepted'),
    /** `pasted`: it waits in the agent's card for the user to send it. */
    output: z.object({ agentId: Id, delivery: z.enum(['delivered', 'pasted']) }),
  },
  'agents.resume': {
    description:
      'Brings back an agent that has exited, is asleep or was closed. A queued one starts at once.',
    input: OfAgent,
    output: Agent,
  },
  'agents.carryOn': {
    description: 'Tells an agent that died, or that reached its usage limit, to go on with its work.',
    input: OfAgent,
    output: Done,
  },
  'agents.resumeAtReset': {
    description: 'Sets whether an agent at its usage limit is told to go on when that is reset.',
    input: OfAgent.extend({ resumes: z.boolean() }),
    output: Done,
  },
  'agents.sleep': {
    description: 'Ends an idle agent’s program to free its memory. Resuming it or sending to it wakes it.',
    input: OfAgent,
    output: Done,
  },
  'agents.lastMessage': {
    description:
      'What an agent said last, in Markdown. For a command with no adapter, the end of its output.',
    input: OfAgent,
    output: z.string(),
  },
  'agents.conversation': {
    description: 'The latest of what the user and an agent have said, oldest first.',
    input: OfAgent,
    output: z.object({
      exchanges: z.array(z.object({ by: z.enum(['user', 'agent']), text: z.string() })),
      /** Messages that it will get once it is free. */
      waiting: z.array(z.string()),
      /** How many earlier ones there are. */
      leftOut: z.number(),
      /** The end of its terminal, for a program whose words Spinney cannot read. */
      output: z.string(),
    }),
  },
  'agents.seen': { description: 'Clears an agent’s unread mark.', input: OfAgent, output: Done },
  'agents.briefing': {
    description: 'What an agent in this checkout is told when it starts.',
    input: InWorktree,
    output: z.string(),
    agents: { worktreeId: 'own-worktree' },
  },
  'agents.notify': {
    description: 'Shows the user a short notification. Spinney tells them by itself when you finish or ask.',
    input: InWorktree.extend({ message: z.string().trim().min(1).max(1000) }),
    output: Done,
    agents: { worktreeId: 'own-worktree' },
    tool: 'notify_user',
  },
  'agents.close': { description: 'Ends an agent and closes its card.', input: OfAgent, output: Done },
} satisfies Methods
