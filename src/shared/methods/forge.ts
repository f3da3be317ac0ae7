import { z } from 'zod'
import { Failure } from '../failure.ts'
import { Done, InProject, InWorktree, Nothing, Word, type Methods } from '../method.ts'
import { Delivery } from './delivery.ts'

export const MergeMethod = z.enum(['merge', 'squash', 'rebase'])
export type MergeMethod = z.infer<typeof MergeMethod>

/** `gitea` stands for Forgejo too. */
const ForgeKind = z.enum(['github', 'gitea'])
export type ForgeKind = z.infer<typeof ForgeKind>

const Check = z.object({
  name: z.string(),
  state: z.enum(['passed', 'failed', 'running', 'skipped']),
  summary: z.string(),
  url: z.string().nullable(),
  /** The forge's own job, whose log can be read. */
  jobId: z.number().nullable(),
})
export type Check = z.infer<typeof Check>

export const PullRequest = z.object({
  number: z.number(),
  url: z.string(),
  title: z.string(),
  state: z.enum(['open', 'merged', 'closed']),
  draft: z.boolean(),
  head: z.string(),
  base: z.string(),
  mergeCommit: z.string().nullable(),
  /** `blocked`: by the base's rules. `unknown`: the forge is still working it out. */
  mergeable: z.enum(['yes', 'conflicts', 'behind', 'blocked', 'unknown']),
  mergeQueue: z.enum(['none', 'required', 'queued']),
  /** Those that the repository allows, its favourite first. */
  methods: z.array(MergeMethod),
  checks: z.array(Check),
  reviews: z.array(z.object({ author: z.string(), state: z.enum(['approved', 'changes-requested']) })),
  /** Threads of review comments. */
  unresolved: z.number(),
})
export type PullRequest = z.infer<typeof PullRequest>

const ForgeStatus = z.object({
  /** Null if no remote is on a server. */
  repository: z.object({ name: z.string(), url: z.string(), signedIn: z.boolean() }).nullable(),
  /** By worktree id, as last heard. */
  pullRequests: z.record(z.string(), PullRequest),
  /** Why the last attempt to ask failed. */
  failure: Failure.nullable(),
})
export type ForgeStatus = z.infer<typeof ForgeStatus>

const TicketKind = z.enum(['issue', 'pull'])
export type TicketKind = z.infer<typeof TicketKind>

/** An issue or a pull request. */
const Ticket = z.object({
  kind: TicketKind,
  number: z.number(),
  title: z.string(),
  author: z.string(),
  url: z.string(),
})
export type Ticket = z.infer<typeof Ticket>

const TicketPage = z.object({ tickets: z.array(Ticket), more: z.boolean() })
export type TicketPage = z.infer<typeof TicketPage>

const Account = z.object({ url: z.string(), kind: ForgeKind, login: z.string() })
export type Account = z.infer<typeof Account>

const Proposal = z.object({ title: z.string(), body: z.string() })
export type Proposal = z.infer<typeof Proposal>

const NewPullRequest = InWorktree.extend({
  title: z.string().trim().min(1).max(255).optional().describe('By default, from the task or the commit.'),
  body: z
    .string()
    .max(65_000)
    .optional()
    .describe('By default, from the task, the commits and the repository’s template.'),
  draft: z.boolean().default(false),
})
export type NewPullRequest = z.infer<typeof NewPullRequest>

export const forgeMethods = {
  'forge.status': {
    description: 'A project’s forge and its worktrees’ pull requests, as last heard.',
    input: InProject,
    output: ForgeStatus,
  },
  'forge.refresh': { description: 'Asks the forge now, in one batch.', input: InProject, output: Done },
  'forge.follow': {
    description: 'Keeps pull requests current until cancelled, less often for a hidden window.',
    input: z.object({ visible: z.boolean() }),
    output: Done,
  },
  'forge.pullRequest': {
    description: 'The worktree’s pull request with its checks and reviews, or null if it has none.',
    input: InWorktree,
    output: PullRequest.nullable(),
    agents: { worktreeId: 'project-worktree' },
    tool: 'pull_request_status',
  },
  'forge.propose': {
    description: 'The title and body that a pull request would get.',
    input: InWorktree,
    output: Proposal,
  },
  'forge.open': {
    description:
      'Pushes the branch and opens its pull request. If one is open already, pushes and returns that.',
    input: NewPullRequest,
    output: PullRequest,
    agents: { worktreeId: 'own-worktree' },
    tool: 'open_pull_request',
  },
  'forge.markReady': {
    description: 'Makes a draft ready for review.',
    input: InWorktree,
    output: PullRequest,
    agents: { worktreeId: 'own-worktree' },
  },
  'forge.send': {
    description:
      'Gives the agent the failing checks with the end of their logs, or the unresolved review comments.',
    input: InWorktree.extend({ what: z.enum(['checks', 'reviews']) }),
    output: Delivery,
  },
  'tickets.search': {
    description: 'A page of open issues or pull requests. A link or a number finds that one.',
    input: InProject.extend({
      kind: TicketKind,
      query: z.string().max(250),
      page: z.number().int().min(1).max(1000),
    }),
    output: TicketPage,
  },
  'accounts.list': {
    description: 'The forges whose token is in the keychain.',
    input: Nothing,
    output: z.array(Account),
  },
  'accounts.add': {
    description: 'Checks a token with its forge, and keeps it in the keychain.',
    input: z.object({
      url: Word,
      kind: ForgeKind,
      token: z
        .string()
        .trim()
        .regex(/^[!-~]{1,1000}$/, 'must be one word'),
    }),
    output: Account,
  },
  'accounts.remove': {
    description: 'Forgets a forge’s token.',
    input: z.object({ url: Word }),
    output: Done,
  },
} satisfies Methods
