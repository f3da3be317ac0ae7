import { z } from 'zod'
import { Failure } from '../failure.ts'
import { MAX_MEMBERS } from '../limits.ts'
import { Done, Id, InProject, InWorktree, Word, type Methods } from '../method.ts'
import { AgentMessage } from './agents.ts'
import { AgentChoice } from './programs.ts'

const Step = z.object({
  name: z.enum(['fetch', 'branch', 'checkout', 'copy', 'data', 'setup', 'migrate']),
  state: z.enum(['waiting', 'running', 'done', 'skipped', 'failed']),
  /** One line: "Reflinks · 39,000 of 61,000 files · 400 MB". */
  detail: z.string(),
  /** From 0 to 1, where it is known. */
  progress: z.number().nullable(),
})
export type Step = z.infer<typeof Step>

export const Preparation = z.object({
  state: z.enum(['preparing', 'failed', 'ready']),
  steps: z.array(Step),
  error: Failure.nullable(),
  warnings: z.array(z.string()),
  /** What it shares with other worktrees. These are the project's, so one reading does for all. */
  notes: z.array(z.string()).optional(),
  /** Its copied files share their disk space with the main checkout's, until either is changed. */
  sharesSpace: z.boolean().optional(),
  /** The terminal of the setup commands, while they run and after they fail. */
  terminalId: Id.nullable(),
})
export type Preparation = z.infer<typeof Preparation>

/** The issue or pull request that a worktree was started from. */
export const Source = z.object({
  kind: z.enum(['issue', 'pull']),
  number: z.number(),
  url: z.string(),
  /** The local branch `from` is pushed to the branch `to` of a remote, or of a fork's address. */
  push: z.object({ from: z.string(), remote: z.string(), to: z.string() }).nullable(),
  /** Set for a stranger's pull request. Until it is trusted, none of its code runs and no ignored file goes in. */
  fork: z.object({ repository: z.string(), trusted: z.boolean() }).nullable(),
})
export type Source = z.infer<typeof Source>

const TicketName = z.union([z.number(), Word])

/** One of the repositories of a task that has several. */
const Member = z.object({
  /** Its repository's folder name. */
  name: z.string(),
  path: z.string(),
  worktreeId: Id,
  projectId: Id,
  /** It is there to be read and run. Spinney commits, pushes and lands nothing of it. */
  readOnly: z.boolean(),
  /** `missing`: its folder or its repository is gone. `moved`: it is no longer beside the others. */
  state: z.enum(['present', 'moved', 'missing']),
})
export type Member = z.infer<typeof Member>

export const NewMember = InProject.extend({ readOnly: z.boolean().default(false) })
export type NewMember = z.infer<typeof NewMember>

/** A checkout that Git knows: the main one, one of Spinney's, or one made elsewhere. */
export const Worktree = z.object({
  id: Id,
  projectId: Id,
  path: z.string(),
  /** Null when detached. */
  branch: z.string().nullable(),
  /** The branch that it is detached from for the length of a rebase. */
  rebasing: z.string().optional(),
  head: z.string().nullable(),
  base: z.string(),
  title: z.string(),
  task: z.string(),
  source: Source.optional(),
  isMain: z.boolean(),
  /** False for one made outside Spinney and not added yet. */
  managed: z.boolean(),
  pinned: z.boolean(),
  missing: z.boolean(),
  locked: z.boolean(),
  ports: z.object({ first: z.number(), count: z.number() }).nullable(),
  preparation: Preparation,
  createdAt: z.number(),
  /** Set in a task with several repositories: the folder in which their worktrees lie side by side. */
  folder: z.string().optional(),
  /** All of those, this one included, in the order in which they land. */
  members: z.array(Member).optional(),
})
export type Worktree = z.infer<typeof Worktree>

export const NewWorktree = InProject.extend({
  task: AgentMessage.default('').describe('What the new agent should do.'),
  branch: Word.optional().describe('A new or an existing branch. By default, a name made from the task.'),
  base: Word.optional().describe('The branch to start from and merge into.'),
  title: Word.optional(),
  issue: TicketName.optional().describe('The number or link of an issue, which becomes the task.'),
  pr: TicketName.optional().describe('The number or link of a pull request to check out.'),
  trustFork: z
    .boolean()
    .optional()
    .describe('Lets a fork’s pull request run the setup and an agent. For the user only.'),
  /** Whether `branch` must exist already, or must not. By default either will do. */
  existing: z.boolean().optional(),
  /** Copies the main checkout's uncommitted changes into the worktree; the originals stay. */
  carryChanges: z.boolean().default(false),
  with: z
    .array(NewMember)
    .max(MAX_MEMBERS - 1)
    .optional()
    .describe('More repositories for this task. For the user only.'),
  order: z
    .array(Id)
    .max(MAX_MEMBERS)
    .optional()
    .describe('Their project ids, in the order in which they land. For the user only.'),
  ...AgentChoice.shape,
})
export type NewWorktree = z.infer<typeof NewWorktree>

export const worktreeMethods = {
  'worktrees.list': {
    description: "The project's checkouts: the main one, then pinned ones, then the rest by age.",
    input: InProject,
    output: z.array(Worktree),
    agents: { projectId: 'own-project' },
    tool: 'list_worktrees',
  },
  'worktrees.known': {
    description: 'A project’s checkouts as Git last listed them. It starts no Git.',
    input: InProject,
    output: z.array(Worktree),
  },
  'worktrees.find': {
    description: 'The checkout with this branch or path; with no name, the one that holds `cwd`.',
    input: z.object({ cwd: Word, name: Word.optional() }),
    output: Worktree,
    agents: { cwd: 'project-folder' },
  },
  'worktrees.update': {
    description: 'Renames or pins a worktree. The branch keeps its name.',
    input: InWorktree.extend({
      title: z.string().trim().min(1).max(200).optional(),
      pinned: z.boolean().optional(),
    }),
    output: Done,
    agents: { worktreeId: 'own-worktree' },
  },
  'worktrees.adopt': {
    description: 'Adds a worktree made outside Spinney.',
    input: InWorktree,
    output: Done,
  },
} satisfies Methods

export const creationMethods = {
  'creation.suggestBranch': {
    description: 'A free branch name made from a task.',
    input: InProject.extend({ task: AgentMessage }),
    output: z.string(),
  },
  'creation.create': {
    description:
      'Creates a worktree, prepares it, and starts an agent on the task. Use it to start side work in parallel.',
    input: NewWorktree,
    /** The first item comes once the input is accepted. The work goes on if the caller leaves. */
    item: Worktree,
    output: Worktree,
    agents: {
      projectId: 'project-to-work-in',
      permissionMode: 'no-laxer',
      trustFork: 'user-only',
      with: 'user-only',
      order: 'user-only',
    },
    tool: 'create_worktree',
  },
  'creation.cancel': {
    description:
      'Cancels a preparation. Until the setup commands start, that takes back all it made. False if none was under way.',
    input: InWorktree,
    output: z.boolean(),
    agents: { worktreeId: 'own-worktree' },
  },
  'creation.retry': {
    description: 'Prepares a worktree that failed again, with the setup as it is now, then starts the agent.',
    input: InWorktree,
    item: Worktree,
    output: Worktree,
  },
  'creation.rerun': {
    description: 'Brings in the files that a worktree lacks, and runs the setup and the migrations again.',
    input: InWorktree,
    item: Worktree,
    output: Worktree,
    agents: { worktreeId: 'own-worktree' },
  },
  'creation.trustFork': {
    description: 'Trusts a fork’s pull request, and runs the Smart Copy and the setup that were held back.',
    input: InWorktree,
    item: Worktree,
    output: Worktree,
  },
  'creation.startAnyway': {
    description: 'Starts the agent although the preparation failed.',
    input: InWorktree,
    output: Worktree,
  },
} satisfies Methods

export const environmentMethods = {
  'worktrees.environment': {
    description: "The variables that a checkout's terminals, agents and setup get.",
    input: InWorktree,
    output: z.record(z.string(), z.string()),
    agents: { worktreeId: 'project-worktree' },
  },
  'worktrees.commandEnvironment': {
    description: 'A caller’s environment as a command in this checkout should have it.',
    input: InWorktree.extend({ inherited: z.record(z.string(), z.string()) }),
    output: z.record(z.string(), z.string()),
    agents: { worktreeId: 'own-worktree' },
  },
} satisfies Methods
