// Other machines, as the host on the user's own machine knows them.
import { z } from 'zod'
import { Failure } from '../failure.ts'
import { Done, Id, Nothing, Word, type Methods } from '../method.ts'
import { Project } from './projects.ts'

const MachineName = z
  .string()
  .regex(/^[A-Za-z0-9][\w.-]{0,39}$/, 'must be up to 40 letters, digits, dots, dashes or underscores')

const Destination = z
  .string()
  .max(300)
  .regex(/^[\w[][\w@.:%+/[\]-]*$/, 'must be what you would give to ssh, such as build-box or me@example.com')

const Machine = z.object({
  name: z.string(),
  destination: z.string(),
  /** `offline` tries again by itself. `blocked` waits for the user, as after a refused login. */
  state: z.enum(['connected', 'connecting', 'offline', 'blocked']),
  /** What it is doing while it connects. */
  step: z.string().nullable(),
  failure: Failure.nullable(),
  /** When it last answered, unless it is connected. */
  heardAt: z.number().nullable(),
  forwardAgent: z.boolean(),
  system: z.string(),
  /** The user's home folder there. */
  home: z.string(),
  /** As they last were. */
  projects: z.array(Project),
})
export type Machine = z.infer<typeof Machine>

const SshQuestion = z.object({
  id: Id,
  machine: z.string(),
  /** `secret` takes text, `confirm` takes `yes`, and `notice` only tells, as that a token wants a touch. */
  kind: z.enum(['secret', 'confirm', 'notice']),
  /** In ssh's own words. */
  prompt: z.string(),
})
export type SshQuestion = z.infer<typeof SshQuestion>

const Named = z.object({ name: Word })
const Relayed = z.object({ method: z.string().max(100), input: z.unknown() })

export const machinesMethods = {
  'machines.list': { description: 'The other machines.', input: Nothing, output: z.array(Machine) },
  'machines.add': {
    description: 'Logs in to a machine, installs Spinney there, and keeps it. It streams each step.',
    input: z.object({
      name: MachineName,
      destination: Destination,
      sshConfig: Word.optional(),
      forwardAgent: z.boolean().default(false),
    }),
    item: z.string(),
    output: Machine,
  },
  'machines.connect': {
    description: 'Connects now, unless it is connected.',
    input: Named,
    item: z.string(),
    output: Machine,
  },
  'machines.update': {
    description: 'Switches forwarding of the SSH agent, and logs in afresh.',
    input: Named.extend({ forwardAgent: z.boolean() }),
    output: Machine,
  },
  'machines.remove': {
    description: 'Forgets a machine. Nothing there is stopped or deleted.',
    input: Named,
    output: Machine,
  },
  'machines.call': {
    description: 'Calls a method of another machine’s host, at most once, however often the link breaks.',
    input: Relayed.extend({ machine: Word }),
    item: z.unknown(),
    output: z.unknown(),
  },
  'machines.follow': {
    description: 'Keeps a subscription open on every other machine, and so keeps them connected.',
    input: Relayed,
    item: z.object({ machine: z.string(), item: z.unknown() }),
    output: Done,
    subscription: true,
  },
  'machines.questions': {
    description: 'Streams all that ssh is asking. With nobody listening, a login that asks fails.',
    input: Nothing,
    item: z.array(SshQuestion),
    output: Done,
    subscription: true,
  },
  'machines.answer': {
    description: 'Answers ssh. Null gives up the login.',
    input: z.object({ id: Id, answer: Word.nullable() }),
    output: Done,
  },
  'machines.ask': {
    description: 'How ssh’s askpass program puts a question.',
    input: z.object({ login: Id, prompt: z.string().max(10_000), hint: Word.optional() }),
    output: z.string(),
  },
  'machines.proxy': {
    description: 'The port of a SOCKS proxy here, through which `localhost` is that machine.',
    input: Named,
    output: z.number(),
  },
  'machines.forward': {
    description:
      'Makes an address on that machine’s `localhost`, and its worktree’s apps, reachable from here.',
    input: Named.extend({ url: z.url(), worktreeId: Id.optional() }),
    output: z.object({
      url: z.string(),
      /** The ports that were taken here. */
      moved: z.array(z.object({ there: z.number(), here: z.number() })),
    }),
  },
  'machines.command': {
    description: 'The ssh command that runs `spinney` there with these arguments.',
    input: Named.extend({ args: z.array(z.string()), terminal: z.boolean() }),
    output: z.array(z.string()),
  },
} satisfies Methods
