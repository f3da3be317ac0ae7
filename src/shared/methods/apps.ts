import { z } from 'zod'
import { Id, InWorktree, Word, type Methods } from '../method.ts'

const AppStatus = z.object({
  name: z.string(),
  port: z.number(),
  state: z.enum(['stopped', 'starting', 'listening', 'exited']),
  exitCode: z.number().nullable(),
  /** The app's page at this worktree's port. */
  url: z.string(),
  terminalId: Id.nullable(),
})
export type AppStatus = z.infer<typeof AppStatus>

const SomeApps = InWorktree.extend({ name: Word.optional().describe('One app. By default, all of them.') })
const Statuses = z.array(AppStatus)

export const appMethods = {
  'apps.list': {
    description: "This worktree's apps, with their ports and states.",
    input: InWorktree,
    output: Statuses,
    agents: 'project',
    tool: 'list_apps',
  },
  'apps.start': {
    description: "Starts this worktree's apps on its own ports, and waits a while for them to listen.",
    /** `move` stops it in the worktree that has it, after `app-running-elsewhere`. */
    input: SomeApps.extend({ move: z.boolean().default(false) }),
    output: Statuses,
    agents: 'own',
    tool: 'start_apps',
  },
  'apps.stop': {
    description: "Stops this worktree's apps and all that they started.",
    input: SomeApps,
    output: Statuses,
    agents: 'own',
    tool: 'stop_apps',
  },
  'apps.restart': {
    description: 'Stops apps and starts them again.',
    input: SomeApps,
    output: Statuses,
    agents: 'own',
  },
  'apps.logs': {
    description: "The end of an app's output.",
    input: InWorktree.extend({ name: Word, lines: z.number().int().min(1).max(5000).default(200) }),
    output: z.string(),
    agents: 'own',
    tool: 'read_app_logs',
  },
} satisfies Methods
