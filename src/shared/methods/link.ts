// What the host on the user's own machine asks of a host on another one. A paired browser uses the sessions too.
import { z } from 'zod'
import { Failure } from '../failure.ts'
import { MAX_PAGES, MAX_SECRET_BYTES } from '../limits.ts'
import { Done, Id, Nothing, Word, type Methods } from '../method.ts'
import { isLoopbackName } from '../remote.ts'
import { Api } from './secrets.ts'

const Port = z.int().min(1).max(65_535)
/** `login` counts the session's logins. What an earlier one delivers late is refused. */
const OfSession = z.object({ session: Id, login: z.int() })

/** What only the user's own machine has. That machine checks each, since it comes from elsewhere. */
export const Loan = z.discriminatedUnion('want', [
  z.object({ want: z.literal('key'), account: Word }),
  z.object({ want: z.literal('keep-key'), account: Word, value: z.string().max(MAX_SECRET_BYTES) }),
  z.object({ want: z.literal('drop-key'), account: Word }),
  z.object({
    want: z.literal('forge-token'),
    hostname: z.string().regex(/^[\w[][\w.:[\]-]*$/),
    origin: z.url({ protocol: /^https?$/ }).nullable(),
  }),
  z.object({
    want: z.literal('pictures'),
    /** `earlier` is a picture to compare with, as base64. */
    pages: z
      .array(
        z.object({
          url: z.url({ protocol: /^https?$/ }).refine((url) => isLoopbackName(new URL(url).hostname)),
          earlier: z.string().optional(),
        }),
      )
      .max(MAX_PAGES),
  }),
])
export type Loan = z.infer<typeof Loan>

const SharedKey = z.object({ id: Id, name: Word, api: Api.nullable(), updatedAt: z.number() })
export type SharedKey = z.infer<typeof SharedKey>

export const linkMethods = {
  'link.program': {
    description: 'The file that this host was started from.',
    input: Nothing,
    output: z.string(),
  },
  'link.hold': {
    description:
      'Opens or resumes a session, and beats. Each item says whether the session was known before.',
    input: OfSession,
    item: z.boolean(),
    output: Done,
    subscription: true,
  },
  'link.call': {
    description:
      'Makes a call unless its number was seen before, and gives its items after the first `seen`, and its answer.',
    input: OfSession.extend({
      number: z.int(),
      method: z.string().max(100),
      input: z.unknown(),
      seen: z.int().default(0),
      onlyIfBegun: z.boolean().default(false),
    }),
    item: z.unknown(),
    output: z.unknown(),
  },
  'link.beat': {
    description: 'Cancels and forgets each call up to `last` that is not among those `awaited`.',
    input: OfSession.extend({ last: z.int(), awaited: z.array(z.int()) }),
    output: Done,
  },
  'link.leave': {
    description: 'Ends a session, and cancels its calls. With `forGood`, all that was lent is forgotten.',
    input: OfSession.extend({ forGood: z.boolean() }),
    output: Done,
  },
  'link.lend': {
    description: 'Streams what this host wants to borrow.',
    input: Nothing,
    item: z.object({ id: Id, loan: Loan }),
    output: Done,
    subscription: true,
  },
  'link.reply': {
    description: 'Answers what `link.lend` asked.',
    input: z.object({ id: Id, value: z.unknown().optional(), failure: Failure.optional() }),
    output: Done,
  },
  'link.offer': {
    description:
      'Names the keys that all projects share, with no values. It also says that tokens may have changed.',
    input: z.object({ keys: z.array(SharedKey) }),
    output: Done,
  },
  'link.dial': {
    description:
      'Connects to a port of this machine’s loopback, and streams base64. The first item is empty.',
    input: z.object({ id: Id, hostname: Word.refine(isLoopbackName), port: Port }),
    item: z.string().nullable(),
    output: Done,
    subscription: true,
  },
  'link.send': {
    description: 'Writes base64 to a dialled port. Null ends the writing.',
    input: z.object({ id: Id, data: z.string().nullable() }),
    output: Done,
  },
  'link.acknowledge': {
    description: 'Acknowledges bytes from a dialled port.',
    input: z.object({ id: Id, bytes: z.int().min(0) }),
    output: Done,
  },
  'link.answering': {
    description: 'Those of these ports on which something listens.',
    input: z.object({ ports: z.array(Port).max(1000) }),
    output: z.array(Port),
  },
} satisfies Methods

export const missedNewsMethods = {
  'inbox.heard': {
    description: 'A window has shown this notice, so the inbox need not keep it.',
    input: z.object({ title: z.string(), body: z.string() }),
    output: Done,
  },
} satisfies Methods
