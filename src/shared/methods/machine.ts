import { z } from 'zod'
import { Done, Id, Nothing, type Methods } from '../method.ts'

const Load = z.object({
  /** Null for Spinney's own processes. */
  worktreeId: Id.nullable(),
  title: z.string(),
  /** The programs that use the most memory, largest first. */
  programs: z.array(z.string()),
  processes: z.number(),
  bytes: z.number(),
  /** Percent of one core; null until there are two samples. */
  cpu: z.number().nullable(),
})
export type Load = z.infer<typeof Load>

export const machineMethods = {
  'machine.activity': {
    description: 'Streams each worktree’s memory and CPU. Nothing is measured once it is cancelled.',
    /** The app has a process of its own if a host was running before it. */
    input: z.object({ appPid: z.int().optional() }),
    item: z.array(Load),
    output: Done,
    subscription: true,
  },
  'machine.takeNews': {
    description:
      'What happened while nobody was looking, such as a restored database. Each item is told once.',
    input: Nothing,
    output: z.array(z.string()),
  },
  'machine.installCli': {
    description: 'Puts the `spinney` command on the user’s PATH.',
    input: Nothing,
    output: z.object({ path: z.string(), onPath: z.boolean() }),
  },
} satisfies Methods
