import type { z } from 'zod'
import { agentMethods } from './agents.ts'

/** What every method that gives an agent a message answers. */
export const Delivery = agentMethods['agents.send'].output
export type Delivery = z.infer<typeof Delivery>
