import { z } from 'zod'
import { ROLES } from '../kinds.ts'
import { MAX_MEMBERS } from '../limits.ts'
import { Done, Id, InProject, InWorktree, Word, type Methods } from '../method.ts'
import { AgentChoice } from './programs.ts'
import { Detail, PlanText, Title } from './threads.ts'

export const MAX_LANES = 50
export const LaneId = z
  .string()
  .regex(/^[\p{L}\p{N}][\p{L}\p{N} ._/-]{0,79}$/u, 'must be up to 80 letters, digits, dots and dashes')

export type RoleName = (typeof ROLES)[number]

const Role = z.object({
  name: z.enum(ROLES),
  prompt: z.string(),
  /** Where the prompt comes from: `built-in`, `local`, or a file of the repository. */
  source: z.string(),
  choice: AgentChoice,
})
export type Role = z.infer<typeof Role>

const Lane = z.object({
  id: z.string(),
  title: z.string(),
  branch: z.string(),
  phase: z.enum(['queued', 'plan', 'implement', 'check', 'review', 'pr', 'ready', 'landed', 'failed']),
  /** Its phase is `failed`, by the user's choice. */
  skipped: z.boolean(),
  /** What it waits for, or why it failed. */
  blocker: z.string(),
  needsUser: z.boolean(),
  /** It could not land, and a retry runs it again on the base as that is now. */
  staleBase: z.boolean(),
  /** The user has sent it on its way. */
  sent: z.boolean(),
  dependsOn: z.array(z.string()),
  worktreeId: Id.nullable(),
  agent: z.string(),
  checks: z.enum(['passed', 'failed', 'none']).nullable(),
  /** `none`: the reviewer had nothing to report, or failed. */
  verdict: z.enum(['approve', 'none']).nullable(),
  /** The latest output of failed checks, or findings. */
  feedback: z.string(),
  /** How often it was sent back. */
  failures: z.number(),
  pullRequest: z.number().nullable(),
})
export type Lane = z.infer<typeof Lane>

/** One run of a goal, of a task file, or of one task by several agents. */
const Group = z.object({
  id: Id,
  projectId: Id,
  threadId: Id,
  kind: z.enum(['goal', 'file', 'variations']),
  goal: z.string(),
  base: z.string(),
  /** `proposed`: the plan waits for approval. `planned`: its tasks were left in the backlog. `paused`: the host stopped. */
  state: z.enum([
    'planning',
    'proposed',
    'planned',
    'running',
    'waiting',
    'paused',
    'stopped',
    'failed',
    'done',
  ]),
  /** Why it is in that state, where that needs saying. */
  note: z.string(),
  warnings: z.array(z.string()),
  budget: z.number().nullable(),
  agentIds: z.array(Id),
  /** Where the planner and the reviewer work. */
  worktreeId: Id.nullable(),
  lanes: z.array(Lane),
})
export type Group = z.infer<typeof Group>

const LaneLanding = Lane.pick({ id: true, title: true, branch: true }).extend({
  landed: z.boolean(),
  /** Why it has not. */
  reason: z.string(),
})
export type LaneLanding = z.infer<typeof LaneLanding>

const Budget = z.number().int().min(1)
const Run = InProject.extend({
  ...AgentChoice.shape,
  max: z.number().int().min(1).max(MAX_LANES).optional().describe('How many lanes may work at once.'),
  budget: Budget.optional().describe('The group stops once it has used this many tokens.'),
})
const Goal = Detail.trim().min(1)
const OfGroup = z.object({ groupId: Id })

export const PlannedTask = z.strictObject({
  id: LaneId.describe('Short, and unique in this plan.'),
  title: Title,
  detail: Detail.default('').describe(
    'All that an agent who sees only this task needs, and how to tell that it is done.',
  ),
  dependsOn: z
    .array(LaneId)
    .max(MAX_LANES)
    .default([])
    .describe('The ids of tasks whose code this one builds on.'),
  agent: Word.optional().describe('Only if one agent suits it best.'),
  repositories: z
    .array(Word)
    .max(MAX_MEMBERS)
    .optional()
    .describe('If the goal has several: the names of those that this task changes.'),
  research: Detail.default('').describe('A question to have answered before the coding starts.'),
})
export type PlannedTask = z.infer<typeof PlannedTask>

const Verdict = z
  .strictObject({
    lane: LaneId,
    verdict: z.enum(['approve', 'changes']),
    findings: Detail.default('').describe('What must change, and where. It goes to the coder as it is.'),
  })
  .refine(
    ({ verdict, findings }) => verdict === 'approve' || findings.trim(),
    'needs findings, since it asks for changes',
  )
export type Verdict = z.infer<typeof Verdict>

export const groupMethods = {
  'groups.orchestrate': {
    description:
      'Has a goal planned as a graph of tasks, each coded, checked and reviewed in a worktree of its own. The user approves the plan.',
    input: Run.extend({
      goal: Goal,
      base: Word.optional(),
      auto: z
        .boolean()
        .default(false)
        .describe('Skip the plan’s approval, and land what passes cleanly. For the user only.'),
      with: z
        .array(Id)
        .max(MAX_MEMBERS - 1)
        .optional()
        .describe('The ids of more projects that the planner may give its tasks. For the user only.'),
      planOnly: z.boolean().default(false).describe('Leave the tasks in the backlog.'),
    }),
    output: Group,
    agents: {
      projectId: 'project-to-work-in',
      permissionMode: 'no-laxer',
      auto: 'user-only',
      with: 'user-only',
    },
    tool: 'orchestrate',
  },
  'groups.parallel': {
    description: 'Runs a task file: each task is planned, implemented, checked and made a pull request.',
    input: Run.extend({ file: Word.default('worktree.yaml') }),
    output: Group,
    agents: { projectId: 'project-to-work-in', permissionMode: 'no-laxer' },
  },
  'groups.vary': {
    description: 'Gives one task to several agents, each in a worktree of its own.',
    input: InProject.extend({
      task: Goal,
      base: Word.optional(),
      budget: Budget.optional(),
      agents: z.array(AgentChoice).min(2).max(6),
    }),
    output: Group,
  },
  'groups.list': {
    description: 'The project’s groups and their lanes, oldest first.',
    input: InProject.extend({
      refresh: z.boolean().default(false).describe('Ask the forge about pull requests first.'),
    }),
    output: z.array(Group),
    agents: { projectId: 'own-project' },
    tool: 'list_groups',
  },
  'groups.wait': {
    description: 'Streams a group until every lane has landed, failed or waits for the user.',
    input: OfGroup.extend({ untilQuestion: z.boolean().default(false) }),
    item: Group,
    output: Group,
    agents: { groupId: 'project-group' },
  },
  'groups.approve': { description: 'Runs the open tasks of a group’s plan.', input: OfGroup, output: Done },
  'groups.shelve': { description: 'Leaves a plan’s tasks in the backlog.', input: OfGroup, output: Done },
  'groups.resume': {
    description: 'Carries on with a group that was stopped or interrupted.',
    input: OfGroup,
    output: Done,
  },
  'groups.stop': {
    description: 'Stops a group and its agents. It can be resumed.',
    input: OfGroup,
    output: Done,
  },
  'groups.setBudget': {
    description: 'Sets a group’s token budget; null for none.',
    input: OfGroup.extend({ budget: Budget.nullable() }),
    output: Done,
  },
  'groups.lane': {
    description: 'Acts on one lane. `keep` chooses it among variations, and deletes the others’ worktrees.',
    input: OfGroup.extend({
      lane: z.string().max(200),
      action: z.enum(['land', 'pr', 'retry', 'stop', 'skip', 'keep']),
    }),
    output: Done,
  },
  'groups.landAll': {
    description:
      'Lands the lanes that are ready, in dependency order. It tells of every lane that had yet to land whether it did.',
    input: OfGroup.extend({
      only: z
        .array(z.string().max(200))
        .max(MAX_LANES)
        .optional()
        .describe('The lanes that the user saw as ready.'),
    }),
    output: z.array(LaneLanding),
  },
  'groups.clean': {
    description:
      'Stops a group and removes its worktrees. Unmerged branches stay, and so does a worktree with unsaved work.',
    input: OfGroup,
    output: z.object({ keptBranches: z.array(z.string()), keptWorktrees: z.array(z.string()) }),
  },
  'groups.submitPlan': {
    description: 'Hands in your plan, when Spinney has asked you for one.',
    input: InWorktree.extend({
      plan: PlanText.default('').describe('Markdown: the order, the assumptions, the approaches discarded.'),
      tasks: z.array(PlannedTask).min(1).max(MAX_LANES),
    }),
    output: z.string(),
    agents: { worktreeId: 'own-worktree' },
    tool: 'submit_plan',
  },
  'groups.submitVerdicts': {
    description: 'Hands in a verdict for each lane that Spinney has asked you to review.',
    input: InWorktree.extend({ verdicts: z.array(Verdict).min(1).max(MAX_LANES) }),
    output: z.string(),
    agents: { worktreeId: 'own-worktree' },
    tool: 'submit_verdicts',
  },
  'roles.list': { description: 'A project’s roles.', input: InProject, output: z.array(Role) },
  'roles.update': {
    description: 'Sets a role’s agent, or its prompt on this machine. A null prompt takes that back.',
    input: InProject.extend({
      name: z.enum(ROLES),
      choice: AgentChoice.optional(),
      prompt: z.string().trim().min(1).max(10_000).nullable().optional(),
    }),
    output: Done,
  },
} satisfies Methods
