import { z } from 'zod'
import { MAX_ATTACHMENT_BYTES } from '../limits.ts'
import { Done, Id, InWorktree, Word, type Methods } from '../method.ts'

const Terminal = z.object({
  id: Id,
  worktreeId: Id,
  kind: z.enum(['shell', 'agent', 'setup', 'app']),
  name: z.string(),
  /** An app's. The setup may no longer tell it, once that has been edited. */
  port: z.number().optional(),
  /** For an app: the other repositories of its task when it started, with their ports. */
  neighbours: z.string().optional(),
  /** Which steps of the setup it runs, if not those that prepare the worktree. */
  runs: z.enum(['checks', 'cleanup']).optional(),
  pid: z.number(),
  /** Null while it runs. */
  exitCode: z.number().nullable(),
  /** It has printed within the last two seconds. */
  printing: z.boolean(),
  title: z.string(),
  /** How often it has rung. */
  bells: z.number(),
})
export type Terminal = z.infer<typeof Terminal>

const Size = z.object({ cols: z.number().int().min(2).max(1000), rows: z.number().int().min(1).max(500) })

/** Cursor and device queries never reach a viewer: the terminal host answers them. */
const TerminalOutput = z.discriminatedUnion('type', [
  /** Comes first, and again after a stall: reset the view, set its size, then write `data`. */
  Size.extend({
    type: z.literal('screen'),
    data: z.string(),
    viewerId: z.number(),
    hasOlderLines: z.boolean(),
  }),
  /** Acknowledge these once drawn. */
  z.object({ type: z.literal('data'), data: z.string() }),
  /** Only for a viewer that names its client. `isOwn`: it is the size which that client asked for. */
  Size.extend({ type: z.literal('size'), isOwn: z.boolean() }),
  z.object({ type: z.literal('exit'), exitCode: z.number() }),
])
export type TerminalOutput = z.infer<typeof TerminalOutput>

const OfTerminal = z.object({ terminalId: Id })
/** Each window, tab or `attach` makes up a name for itself. Of those that show a terminal, the one that typed last sets its size. */
const FromClient = OfTerminal.extend({ client: Id.optional() })

export const terminalMethods = {
  'terminals.list': { description: "A checkout's terminals.", input: InWorktree, output: z.array(Terminal) },
  'terminals.open': {
    description: "Starts the user's login shell in a checkout.",
    input: InWorktree,
    output: Terminal,
  },
  'terminals.attach': {
    description: 'Streams the screen, then live output, until cancelled or the terminal is closed.',
    input: FromClient.extend({
      /** How many lines above the screen to send. By default, all. */
      scrollback: z.int().min(0).optional(),
      /** If it falls behind, it skips ahead to a fresh screen, and never holds the program up. */
      skips: z.boolean().optional(),
    }),
    item: TerminalOutput,
    output: Done,
    subscription: true,
  },
  'terminals.acknowledge': {
    description: 'Tells the terminal how many more characters this viewer has drawn.',
    input: OfTerminal.extend({ viewerId: z.number(), chars: z.number().int().min(0) }),
    output: Done,
  },
  'terminals.write': {
    description: 'Types into a terminal.',
    input: FromClient.extend({ data: z.string().max(5_000_000) }),
    output: Done,
  },
  'terminals.resize': {
    description: 'Resizes a terminal, unless another client sets its size. `takesOver` counts as typing.',
    input: FromClient.extend({ ...Size.shape, takesOver: z.boolean().optional() }),
    output: Done,
  },
  'terminals.busyWith': {
    description: 'The program that a shell is running, or null at its prompt.',
    input: OfTerminal,
    output: z.string().nullable(),
  },
  'terminals.close': { description: 'Ends a terminal and all it started.', input: OfTerminal, output: Done },
  'attachments.save': {
    description: 'Keeps a pasted file where agents can read it, and returns its path.',
    input: z.object({ name: Word, base64: z.string().max(Math.ceil(MAX_ATTACHMENT_BYTES / 3) * 4) }),
    output: z.string(),
    agents: {},
  },
} satisfies Methods
