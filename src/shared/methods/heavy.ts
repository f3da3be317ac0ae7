import { z } from 'zod'
import { Done, Id, Nothing, Word, type Methods } from '../method.ts'

const HeavyJob = z.object({
  id: Id,
  /** "Checks", or the command. */
  label: z.string(),
  projectId: Id.nullable(),
  worktreeId: Id.nullable(),
  /** The worktree's title. */
  worktree: z.string().nullable(),
  /** The user is waiting for it, so it goes before the rest. */
  urgent: z.boolean(),
  /** When it joined the queue, or got its place. */
  since: z.number(),
})
export type HeavyJob = z.infer<typeof HeavyJob>

const HeavyLoad = z.object({
  cap: z.number(),
  /** The cap comes from the machine's cores and memory, and not from the user. */
  automatic: z.boolean(),
  /** A place is free, and stays so until there is memory for another job. */
  shortOfMemory: z.boolean(),
  running: z.array(HeavyJob),
  /** The next one first. */
  waiting: z.array(HeavyJob),
})
export type HeavyLoad = z.infer<typeof HeavyLoad>

/** `place` is null while it waits, and `why` then says what for. */
const Admission = z.object({ place: Id.nullable(), why: z.string() })
export type Admission = z.infer<typeof Admission>

export const heavyMethods = {
  'heavy.list': {
    description: 'The checks, setups, landings and commands that run on this machine, and those that wait.',
    input: Nothing,
    output: HeavyLoad,
    agents: {},
  },
  'heavy.hold': {
    description: 'Waits for a place, and holds it until cancelled. From within a place, it returns at once.',
    input: z.object({
      label: Word,
      cwd: Word,
      pid: z.number().int(),
      /** The place that the caller was started in. */
      within: Word.optional(),
      /** The place that it had from the last host. Its command runs already. */
      resumes: Id.optional(),
    }),
    item: Admission,
    output: Done,
    agents: {},
  },
} satisfies Methods
