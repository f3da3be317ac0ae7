import { z } from 'zod'
import { Done, Nothing, Word, type Methods } from '../method.ts'

/** From the strictest to the laxest. */
export const PERMISSION_MODES = ['ask', 'edits', 'bypass'] as const
export type PermissionMode = (typeof PERMISSION_MODES)[number]

export const AgentChoice = z.object({
  model: Word.optional().describe('By default, the agent’s own choice.'),
  permissionMode: Word.optional().describe('"ask" (the default), "edits" or "bypass".'),
  agent: Word.optional().describe('The name of an agent, or "none". By default, the user’s default agent.'),
})
export type AgentChoice = z.infer<typeof AgentChoice>

const AgentProgram = z.object({
  name: z.string(),
  label: z.string(),
  installed: z.boolean(),
  isDefault: z.boolean(),
  /** The argv that the user registered; null for a built-in agent. */
  command: z.array(z.string()).nullable(),
  /** How to get a built-in agent. */
  install: z.string().nullable(),
  /** Empty for a registered command, which takes neither a mode nor a model. */
  permissionModes: z.array(z.enum(PERMISSION_MODES)),
  /** Names to suggest; any other may be typed. */
  models: z.array(z.string()),
})
export type AgentProgram = z.infer<typeof AgentProgram>

export const programMethods = {
  'agents.programs': {
    description: 'The agents that Spinney knows, and which are installed.',
    input: Nothing,
    output: z.array(AgentProgram),
    agents: {},
  },
  'agents.register': {
    description: 'Registers a command as an agent. An argument `{task}` becomes the message.',
    input: z.object({ name: Word, command: z.array(Word).min(1).max(200) }),
    output: AgentProgram,
  },
  'agents.unregister': {
    description: 'Forgets a registered command.',
    input: z.object({ name: Word }),
    output: Done,
  },
} satisfies Methods
