import { z } from 'zod'

export const Failure = z.object({ code: z.string(), message: z.string(), hint: z.string() })
export type Failure = z.infer<typeof Failure>
