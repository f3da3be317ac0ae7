import { z } from 'zod'
import { Failure } from '../failure.ts'
import { MAX_PAGES, MAX_SEND_BACKS } from '../limits.ts'
import { Done, Id, InProject, InWorktree, Only, withMembers, Word, type Methods } from '../method.ts'
import { Delivery } from './delivery.ts'

const FlagKind = z.enum([
  'tests-removed',
  'tests-skipped',
  'checks-changed',
  'dependencies-changed',
  'migration',
  'possible-secret',
  'no-tests',
  'new-tests-pass-without-change',
  'old-tests-fail',
  'page-broken',
  'fails-in-new-checkout',
])
export type FlagKind = z.infer<typeof FlagKind>

/** Something for a person to judge. `detail` is a sentence, and never holds a secret's value. */
export const Flag = z.object({
  kind: FlagKind,
  files: z.array(z.string()),
  detail: z.string(),
  /** A deep check found it in earlier files, and none has looked at these. */
  outdated: z.boolean().optional(),
})
export type Flag = z.infer<typeof Flag>

const Check = z.object({
  command: z.string(),
  ok: z.boolean(),
  state: z.enum(['passed', 'failed', 'timed-out', 'not-run']),
  exitCode: z.number().nullable(),
  ms: z.number(),
})
export type Check = z.infer<typeof Check>

/** `void`: a file changed while they ran, so they say nothing. `none`: the project has no checks. */
const Outcome = z.enum(['passed', 'failed', 'timed-out', 'void', 'none'])
const Result = z.enum(['passed', 'failed', 'none'])

export const CheckRun = z.object({
  /** The files that were tested, uncommitted ones included. */
  tree: z.string(),
  outcome: Outcome,
  /** One sentence. */
  summary: z.string(),
  checks: z.array(Check),
  /** It is a pass, and these same files had failed here before. */
  failedBefore: z.boolean().optional(),
  at: z.number(),
})
export type CheckRun = z.infer<typeof CheckRun>

const Shot = z.object({
  /** Of the page's own request. Null if nothing answered, and `errors` then says why. */
  status: z.number().nullable(),
  /** The name to ask `pictures.get` for. */
  picture: z.string().nullable(),
  blank: z.boolean(),
  errors: z.array(z.string()),
})
export type Shot = z.infer<typeof Shot>

const PageComparison = z.object({
  app: z.string(),
  path: z.string(),
  base: Shot,
  branch: Shot,
  /** `share` is of the pixels, from 0 to 1. */
  difference: z.object({ picture: z.string(), share: z.number() }).nullable(),
  /** Those that the base does not have. */
  newErrors: z.array(z.string()),
  /** What is wrong with it only on the branch: "is blank". */
  fault: z.string().nullable(),
})
export type PageComparison = z.infer<typeof PageComparison>

export const DeepCheck = z.object({
  flags: z.array(Flag),
  /** What came out well, and what could not be found out, a sentence each. */
  notes: z.array(z.object({ text: z.string(), tone: z.enum(['good', 'unknown']), log: z.string() })),
  /** What the base's tests printed, where they fail on the branch. */
  oldTestsLog: z.string(),
  pages: z.array(PageComparison),
  /** Nothing kept it from finding out what it could. */
  complete: z.boolean(),
  at: z.number(),
})
export type DeepCheck = z.infer<typeof DeepCheck>

const Activity = z.object({ detail: z.string(), waiting: z.boolean(), terminalId: Id.nullable() })
export type Activity = z.infer<typeof Activity>

/** What is known of a worktree's work as it is now. */
const Evidence = z.object({
  worktreeId: Id,
  projectId: Id,
  changes: z.object({ files: z.number(), added: z.number(), removed: z.number() }),
  ahead: z.number(),
  behind: z.number(),
  /** Null before the first run. `current` is false once the files or the commands differ from those that were tested. */
  checks: z
    .object({ result: Result, current: z.boolean(), outcome: Outcome, summary: z.string() })
    .nullable(),
  hasChecks: z.boolean(),
  /** Why the last run that nobody waited for could not be made. */
  problem: Failure.nullable(),
  activity: Activity.nullable(),
  /** Its agent has finished, it has work to land, and the user has yet to decide on it. */
  toReview: z.boolean(),
  /** Null in a list, unless it is to be reviewed or has a result. */
  flags: z.array(Flag).nullable(),
  deepIsIncomplete: z.boolean(),
  finishedAt: z.number().nullable(),
  /** The agent whose work it is. */
  agentId: Id.nullable(),
})
export type Evidence = z.infer<typeof Evidence>

const Dossier = Evidence.extend({
  tree: z.string(),
  flags: z.array(Flag),
  /** Changed files that are too large for the flags to have read them. */
  unread: z.array(z.string()),
  run: CheckRun.extend({ id: Id }).nullable(),
  deep: DeepCheck.extend({ current: z.boolean() }).nullable(),
  /** How often in a row a failure has gone to the agent by itself. */
  sentBack: z.number(),
})
export type Dossier = z.infer<typeof Dossier>

const CheckReport = CheckRun.extend({
  result: Result,
  /** With the end of the output of each that failed. */
  checks: z.array(Check.extend({ log: z.string().optional(), repository: z.string().optional() })),
  /** These files and commands had been tested before, so nothing ran. */
  reused: z.boolean(),
  flags: z.array(Flag),
  deep: DeepCheck.optional(),
})
export type CheckReport = z.infer<typeof CheckReport>

export const Automation = z.object({
  /** What runs when an agent finishes a turn that changed files. Null until the user has been asked. */
  afterTurn: z.enum(['nothing', 'checks', 'deep']).nullable(),
  /** Which failures go to the agent without a click. */
  sendsChecks: z.boolean(),
  sendsPullChecks: z.boolean(),
  sendsRemarks: z.boolean(),
  /** How often in a row, for each of the three. */
  mostSends: z.number().int().min(1).max(MAX_SEND_BACKS),
})
export type Automation = z.infer<typeof Automation>

export const PagePath = Word.regex(
  /^([^/:]+:)?\/(?![/\\])[^\p{Cc}]*$/u,
  'must be a path such as /cart, or admin:/users for another app’s',
)

export const evidenceMethods = {
  'evidence.check': {
    description:
      'Runs the project’s checks on this worktree as it is, once the machine has room, and lists what a reviewer will be warned of. Change no file meanwhile. Files that were tested before are not tested again.',
    input: InWorktree.extend({
      deep: z
        .boolean()
        .default(false)
        .describe(
          'Also try the new tests on the base, and the old tests on this code, and compare the pages.',
        ),
      again: z.boolean().default(false).describe('Run them even if these files have a result.'),
      pages: z
        .array(PagePath)
        .max(MAX_PAGES)
        .default([])
        .describe('Paths such as /cart that show your change. Each deep check here then captures them too.'),
      timeoutSeconds: z.number().positive().max(36_000).optional(),
      only: Only,
    }),
    item: Activity,
    output: withMembers(CheckReport),
    agents: { worktreeId: 'own-worktree' },
    tool: 'run_checks',
  },
  'evidence.start': {
    description: 'Starts the checks, which go on whether or not the caller or the host stays.',
    input: InWorktree.extend({ deep: z.boolean(), again: z.boolean(), only: Only }),
    output: Done,
  },
  'evidence.cancel': { description: 'Stops a worktree’s checks.', input: InWorktree, output: Done },
  'evidence.list': {
    description: 'The worktrees that have evidence or await review, as the watcher last saw their files.',
    input: z.object({}),
    output: z.array(Evidence),
  },
  'evidence.survey': {
    description:
      'The evidence of every checkout of a project, read afresh. One that cannot be read is left out.',
    input: InProject.extend({ onlyToReview: z.boolean().default(false) }),
    output: z.array(Evidence),
    agents: { projectId: 'own-project' },
  },
  'evidence.get': {
    description: 'All the evidence of one worktree.',
    input: InWorktree.extend({ only: Only }),
    output: Dossier,
  },
  'evidence.log': {
    description: 'The end of what one check of a run printed.',
    input: z.object({ runId: Id, index: z.number().int().min(0) }),
    output: z.string(),
  },
  'pictures.get': {
    description: 'A picture that a deep check took, as a PNG in base64.',
    input: InWorktree.extend({ picture: z.string().regex(/^\w+\/[\w-]+\.png$/) }),
    output: z.string(),
  },
  'evidence.markReviewed': {
    description: 'Takes a worktree out of Review until its agent has worked again, or puts it back.',
    /** `shown`: the tree that the user looked at. */
    input: InWorktree.extend({ reviewed: z.boolean(), shown: Id.optional() }),
    output: Done,
  },
  'evidence.sendBack': {
    description: 'Gives the agent one message with a note, the line comments, and the chosen evidence.',
    input: InWorktree.extend({
      note: z.string().max(10_000).default(''),
      failure: z.boolean().default(false),
      flags: z.array(FlagKind).default([]),
      comments: z.boolean().default(false),
    }),
    output: Delivery,
  },
  'automation.get': {
    description: 'What Spinney does by itself in a project.',
    input: InProject,
    output: Automation,
  },
  'automation.update': {
    description: 'Changes some of that.',
    input: InProject.extend(Automation.partial().shape),
    output: Automation,
  },
} satisfies Methods
