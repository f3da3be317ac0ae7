import { z } from 'zod'
import { Done, Id, Nothing, Word, type Methods } from '../method.ts'
import { PERMISSION_MODES } from '../permission-modes.ts'

export { PERMISSION_MODES, type PermissionMode } from '../permission-modes.ts'

export const AgentChoice = z.object({
  model: Word.optional().describe('By default, the agent’s own choice.'),
  permissionMode: Word.optional().describe('"ask", "edits", "auto" or "bypass". By default, the project’s.'),
  agent: Word.optional().describe('The name of an agent, or "none". By default, the user’s default agent.'),
})
export type AgentChoice = z.infer<typeof AgentChoice>

const AgentProgram = z.object({
  name: z.string(),
  label: z.string(),
  installed: z.boolean(),
  /** Why one that was not found may be installed all the same. */
  doubt: z.string().optional(),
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

const AgentVersion = AgentProgram.pick({ name: true, label: true }).extend({
  /** Null if the program would not say. */
  version: z.string().nullable(),
  /** A sentence for each thing that this version cannot do for Spinney. */
  missing: z.array(z.string()),
})
export type AgentVersion = z.infer<typeof AgentVersion>

export const programMethods = {
  'agents.programs': {
    description: 'The agents that Spinney knows, and which are installed.',
    input: Nothing,
    output: z.array(AgentProgram),
    agents: {},
  },
  'agents.versions': {
    description: 'The version of each installed agent, and what it lacks. `afresh` asks the programs again.',
    input: z.object({ afresh: z.boolean().optional() }),
    output: z.array(AgentVersion),
    agents: {},
  },
  'agents.defaultMode': {
    description: 'The permission mode that a project’s agents start in, unless another is named.',
    input: z.object({ projectId: Id }),
    output: z.object({ mode: z.enum(PERMISSION_MODES) }),
    agents: { projectId: 'own-project' },
  },
  'agents.setDefaultMode': {
    description: 'Sets a project’s default permission mode, on this machine.',
    input: z.object({ projectId: Id, mode: z.enum(PERMISSION_MODES) }),
    output: Done,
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
