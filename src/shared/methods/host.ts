import { z } from 'zod'
import { Done, Id, Nothing, type Methods } from '../method.ts'

const Place = z.object({
  projectId: Id.optional(),
  worktreeId: Id.optional(),
  agentId: Id.optional(),
  groupId: Id.optional(),
  lane: z.string().optional(),
})
export type Place = z.infer<typeof Place>

const HostEvent = z.discriminatedUnion('type', [
  /** Results of the methods named `<topic>.*` are stale, for this project or worktree if one is given. */
  Place.extend({ type: z.literal('changed'), topic: z.string() }),
  /** Something to tell the user: a toast, and a system notification when the window is not in view. */
  Place.extend({
    type: z.literal('notice'),
    title: z.string(),
    body: z.string(),
    failed: z.boolean().optional(),
    /** It is of no use to someone who comes later. */
    fleeting: z.boolean().optional(),
    /** What about its worktree it tells of, so that a view which shows the same can do without it. */
    about: z.enum(['landing', 'setup']).optional(),
    /** The inbox item that it announces. */
    itemId: Id.optional(),
  }),
  /** A worktree is gone, and its browser data should go too. */
  z.object({ type: z.literal('forgotten'), worktreeId: Id }),
  /** A worktree is back from the trash, and so are its saved views. */
  z.object({ type: z.literal('restored'), worktreeId: Id }),
  /** The window should come forward and show this place. */
  Place.extend({ type: z.literal('show') }),
])
export type HostEvent = z.infer<typeof HostEvent>
export type Notice = Extract<HostEvent, { type: 'notice' }>

const Diagnosis = z.object({
  name: z.string(),
  state: z.enum(['ok', 'warning', 'failed']),
  detail: z.string(),
  fix: z.string().nullable(),
})
export type Diagnosis = z.infer<typeof Diagnosis>

export const hostMethods = {
  'host.events': {
    description: 'Streams changes and notices until cancelled. The first item says that it is listening.',
    input: z.object({ window: z.boolean().default(false) }),
    item: HostEvent,
    output: Done,
    subscription: true,
  },
  'host.watch': {
    description: 'Watches every checkout for changes on disk, until cancelled.',
    input: Nothing,
    output: Done,
    subscription: true,
  },
  'host.status': {
    description: 'The running host, and what it is running.',
    input: Nothing,
    output: z.object({
      pid: z.number(),
      version: z.string(),
      home: z.string(),
      windows: z.number(),
      /** Where it serves the app to browsers. */
      serving: z.string().nullable(),
      running: z.array(z.string()),
    }),
    agents: {},
  },
  'host.stop': {
    description: 'Stops the host; with `all`, every terminal too.',
    input: z.object({ all: z.boolean().default(false) }),
    output: Done,
  },
  'host.show': {
    description: 'Brings the window forward on a place. False if no window is open.',
    input: Place,
    output: z.boolean(),
    agents: {
      projectId: 'own-project',
      worktreeId: 'project-worktree',
      agentId: 'project-agent',
      groupId: 'project-group',
    },
  },
  'host.doctor': {
    description: 'What is missing on this machine, and how to fix it.',
    input: Nothing,
    output: z.array(Diagnosis),
    agents: {},
  },
} satisfies Methods
