import { z } from 'zod'
import { Id, InWorktree, Only, Word, type Methods } from '../method.ts'
import { SetupDraft } from './setup.ts'

const AppStatus = z.object({
  name: z.string(),
  port: z.number(),
  /** `running` is for an app that the setup marks as portless. */
  state: z.enum(['stopped', 'starting', 'listening', 'running', 'exited']),
  exitCode: z.number().nullable(),
  /** The app's page, where it really is. */
  url: z.string(),
  /** The same under the worktree's own host name, for a browser in which worktrees would share cookies. */
  ownUrl: z.string(),
  /** Why that would not work: the app answers only to one name, or the setup's addresses say `localhost`. */
  ownUrlObstacle: z.enum(['host-fixed', 'own-host-off']).nullable(),
  /** The ports that its processes have opened. */
  listensOn: z.array(z.number()),
  trouble: z
    .object({
      kind: z.enum(['other-port', 'port-in-use', 'no-port', 'outdated']),
      port: z.number().nullable(),
      text: z.string(),
    })
    .nullable(),
  terminalId: Id.nullable(),
  /** In a task with several repositories: whose app it is. */
  member: InWorktree.extend({ name: z.string(), projectId: Id }).optional(),
})
export type AppStatus = z.infer<typeof AppStatus>

/** A changed setup to save, or a message for the agent. */
const Mend = z.object({
  kind: z.enum(['pass-port', 'ask-agent', 'one-at-a-time']),
  detail: z.string(),
  draft: SetupDraft.optional(),
  message: z.string().optional(),
})
export type Mend = z.infer<typeof Mend>

const SomeApps = InWorktree.extend({
  name: Word.optional().describe('One app. By default, all of them.'),
  only: Only,
})
const Statuses = z.array(AppStatus)

export const appMethods = {
  'apps.list': {
    description: "This worktree's apps, with their ports and states.",
    input: InWorktree.extend({ only: Only }),
    output: Statuses,
    agents: { worktreeId: 'project-worktree' },
    tool: 'list_apps',
  },
  'apps.start': {
    description: "Starts this worktree's apps on its own ports, and waits a while for them to listen.",
    /** `move` stops it in the worktree that has it, after `app-running-elsewhere`. */
    input: SomeApps.extend({ move: z.boolean().default(false) }),
    output: Statuses,
    agents: { worktreeId: 'own-worktree', move: 'user-only' },
    tool: 'start_apps',
  },
  'apps.stop': {
    description: "Stops this worktree's apps and all that they started.",
    input: SomeApps,
    output: Statuses,
    agents: { worktreeId: 'own-worktree' },
    tool: 'stop_apps',
  },
  'apps.restart': {
    description: 'Stops apps and starts them again.',
    input: SomeApps,
    output: Statuses,
    agents: { worktreeId: 'own-worktree' },
  },
  'apps.mends': {
    description: 'The ways to mend an app that does not listen on its port.',
    input: InWorktree.extend({ name: Word }),
    output: z.array(Mend),
    agents: { worktreeId: 'own-worktree' },
  },
  'apps.logs': {
    description: "The end of an app's output.",
    input: InWorktree.extend({
      name: Word,
      lines: z.number().int().min(1).max(5000).default(200),
      only: Only,
    }),
    output: z.string(),
    agents: { worktreeId: 'own-worktree' },
    tool: 'read_app_logs',
  },
} satisfies Methods
