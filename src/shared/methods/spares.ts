import { z } from 'zod'
import { Id, Nothing, type Methods } from '../method.ts'

const Spare = z.object({
  projectId: Id,
  state: z.enum(['preparing', 'ready', 'skipped']),
  files: z.number(),
  bytes: z.number(),
  /** Its blocks are shared with the main checkout's, so it takes almost no room. */
  shared: z.boolean(),
  /** Why it was skipped. */
  detail: z.string(),
})
export type Spare = z.infer<typeof Spare>

export const spareMethods = {
  'spares.list': {
    description: 'The warm spare of each project that has one.',
    input: Nothing,
    output: z.array(Spare),
  },
} satisfies Methods
