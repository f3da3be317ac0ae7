import { z } from 'zod'
import { Done, InProject, type Methods } from '../method.ts'
import { AgentMessage } from './agents.ts'

/** It becomes a file's name, on any system. */
const PromptName = z
  .string()
  .trim()
  .normalize()
  .regex(/^[\p{L}\p{N}][\p{L}\p{M}\p{N} _-]{0,59}$/u, 'must be 1 to 60 letters, digits, spaces and dashes')
  .refine((name) => !/^(con|prn|aux|nul|com\d|lpt\d)$/i.test(name), 'is one that Windows keeps for itself')

const SavedPrompt = z.object({
  name: z.string(),
  source: z.enum(['user', 'repository']),
  text: z.string(),
  /** Why its file cannot be used. It then has no text. */
  problem: z.string().nullable(),
})
export type SavedPrompt = z.infer<typeof SavedPrompt>

export const promptMethods = {
  'prompts.list': {
    description: 'The user’s saved prompts, and then those in the main checkout’s `.spinney/prompts`.',
    input: InProject,
    output: z.array(SavedPrompt),
    agents: { projectId: 'own-project' },
  },
  'prompts.save': {
    description: 'Saves a prompt of the user’s own. Fails with `prompt-exists` rather than replace one.',
    input: z.object({ name: PromptName, text: AgentMessage.trim().min(1) }),
    output: Done,
  },
  'prompts.remove': {
    description: 'Deletes one of the user’s own prompts.',
    input: z.object({ name: z.string().max(255) }),
    output: Done,
  },
} satisfies Methods
