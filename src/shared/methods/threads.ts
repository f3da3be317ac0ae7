import { z } from 'zod'
import { MAX_PLAN_CHARS } from '../limits.ts'
import { Done, Id, InProject, InWorktree, Word, type Methods } from '../method.ts'
import { AgentChoice } from './programs.ts'
import { Worktree } from './worktrees.ts'

export const Title = z.string().trim().min(1).max(200)
export const Detail = z.string().max(20_000)
export const PlanText = z.string().max(MAX_PLAN_CHARS)

const Thread = z.object({
  /** A project's general thread has the project's id. */
  id: Id,
  projectId: Id,
  title: z.string(),
  /** Markdown: the order, the assumptions, the approaches discarded. */
  plan: z.string(),
  worktreeIds: z.array(Id),
})
export type Thread = z.infer<typeof Thread>

const PlanVersion = z.object({
  version: z.number(),
  /** Both are null for a plan from before versions were kept. */
  author: z.string().nullable(),
  writtenAt: z.number().nullable(),
  firstLine: z.string(),
})
export type PlanVersion = z.infer<typeof PlanVersion>

export const BacklogTask = z.object({
  id: Id,
  threadId: Id,
  title: z.string(),
  detail: z.string(),
  state: z.enum(['open', 'claimed', 'done']),
  dependsOn: z.array(Id),
  /** It is open, and all that it depends on is done. */
  free: z.boolean(),
  /** Who has it, for display. */
  claimedBy: z.string().nullable(),
  /** The agent that has claimed it, if one has. */
  agentId: Id.nullable(),
  worktreeId: Id.nullable(),
  /** From a plan: its id there, the agent that should do it, and what to find out first. */
  key: z.string().nullable(),
  agent: z.string().nullable(),
  research: z.string(),
  /** The other repositories that it changes, beside its project's. */
  repositories: z.array(InProject.extend({ name: z.string() })).optional(),
})
export type BacklogTask = z.infer<typeof BacklogTask>

const Note = z.object({ id: Id, threadId: Id, text: z.string(), author: z.string(), createdAt: z.number() })
export type Note = z.infer<typeof Note>

const InThread = InWorktree.extend({
  threadId: Id.optional().describe('By default, this worktree’s thread.'),
})
const OfVersion = InThread.extend({ version: z.int().min(1) })
const OfTask = InWorktree.extend({ id: Id.describe('The task’s id.') })
const DependsOn = z.array(Id).max(100).describe('The ids of tasks that must be done first.')

export const threadMethods = {
  'threads.list': {
    description: 'A project’s threads: the general one, then the newest first.',
    input: InProject,
    output: z.array(Thread),
    agents: { projectId: 'own-project' },
  },
  'threads.create': {
    description: 'Starts a thread; with a worktree, that one joins it.',
    input: InProject.extend({ title: Title, worktreeId: Id.optional() }),
    output: Thread,
  },
  'threads.rename': {
    description: 'Renames a thread.',
    input: z.object({ threadId: Id, title: Title }),
    output: Done,
  },
  'threads.join': {
    description: 'Moves a worktree into a thread of any project, whose granted keys it may then use.',
    input: InWorktree.extend({ threadId: Id }),
    output: Done,
  },
  'threads.remove': {
    description: 'Deletes a thread with its plan, tasks and notes. Its worktrees stay.',
    input: z.object({ threadId: Id }),
    output: Done,
  },
  'threads.read': {
    description:
      'The plan, tasks and notes of the work that this worktree belongs to, as Markdown. Read it before you begin.',
    input: InThread,
    output: z.string(),
    agents: { worktreeId: 'own-worktree', threadId: 'project-thread' },
    tool: 'read_plan',
  },
  'threads.writePlan': {
    description:
      'Replaces the plan: the order of work, the assumptions, and the approaches discarded. It outlives this conversation, and the earlier text is kept.',
    input: InThread.extend({
      plan: PlanText,
      was: PlanText.optional().describe(
        'The plan as you read it. If it has changed since, nothing is written.',
      ),
    }),
    output: Thread,
    agents: { worktreeId: 'own-worktree', threadId: 'own-thread' },
    tool: 'write_plan',
  },
  'threads.planVersions': {
    description: 'Every version of the plan, newest first.',
    input: InThread,
    output: z.array(PlanVersion),
    agents: { worktreeId: 'own-worktree', threadId: 'project-thread' },
  },
  'threads.readPlanVersion': {
    description: 'One version of the plan, with its text.',
    input: OfVersion,
    output: PlanVersion.extend({ plan: z.string() }),
    agents: { worktreeId: 'own-worktree', threadId: 'project-thread' },
  },
  'threads.restorePlan': {
    description: 'Writes an earlier version of the plan again, as its newest.',
    input: OfVersion,
    output: Thread,
  },
  'threads.commit': {
    description:
      'Writes the plan, tasks and notes into the checkout as Markdown, and commits that file alone.',
    input: InThread.extend({ path: Word.optional().describe('By default, in docs/plans.') }),
    output: z.object({ path: z.string(), commit: z.string() }),
    agents: { worktreeId: 'own-worktree', threadId: 'project-thread' },
  },
  'tasks.list': {
    description: 'The tasks of this worktree’s thread and of the general backlog, in order.',
    input: InThread,
    output: z.array(BacklogTask),
    agents: { worktreeId: 'own-worktree', threadId: 'project-thread' },
    tool: 'list_tasks',
  },
  'tasks.all': {
    description: 'Every task of a project, in order.',
    input: InProject,
    output: z.array(BacklogTask),
  },
  'tasks.add': {
    description: 'Adds a task to the backlog, for any agent to take later.',
    input: InThread.extend({ title: Title, detail: Detail.default(''), dependsOn: DependsOn.default([]) }),
    output: BacklogTask,
    agents: { worktreeId: 'own-worktree', threadId: 'own-or-general-thread' },
    tool: 'add_task',
  },
  'tasks.claim': {
    description: 'Takes a task, so that nobody else does. It is released if you exit, but not if you crash.',
    input: InThread.extend({ id: Id.optional().describe('By default, the first that is free.') }),
    output: BacklogTask,
    agents: { worktreeId: 'own-worktree', threadId: 'project-thread', id: 'project-task' },
    tool: 'claim_task',
  },
  'tasks.update': {
    description: 'Changes a task, or gives it back.',
    input: OfTask.extend({
      title: Title.optional(),
      detail: Detail.optional(),
      dependsOn: DependsOn.optional(),
      agent: Word.nullable().optional().describe('The agent that should do it; null for any.'),
      reopen: z.boolean().default(false).describe('Release its claim, or undo its being done.'),
      before: Id.nullable().optional().describe('Move it in front of this task; null for the end.'),
    }),
    output: BacklogTask,
    agents: { worktreeId: 'own-worktree', id: 'own-task' },
    tool: 'update_task',
  },
  'tasks.finish': {
    description: 'Says that a task, or the job that Spinney gave you, is finished.',
    input: InWorktree.extend({
      id: Id.optional().describe('By default, the one that you hold.'),
      summary: Detail.default('').describe('What you did or found, for whoever comes next.'),
    }),
    /** Null for a lane's job: its task is done once it has landed. */
    output: BacklogTask.nullable(),
    agents: { worktreeId: 'own-worktree', id: 'own-task' },
    tool: 'finish_task',
  },
  'tasks.remove': { description: 'Deletes a task.', input: OfTask, output: Done },
  'tasks.start': {
    description: 'Starts a task in a new worktree, which joins the task’s thread.',
    input: OfTask.extend(AgentChoice.shape),
    item: Worktree,
    output: Worktree,
  },
  'notes.list': {
    description: 'The notes of this worktree’s thread and the general ones, oldest first.',
    input: InThread,
    output: z.array(Note),
    agents: { worktreeId: 'own-worktree', threadId: 'project-thread' },
    tool: 'list_notes',
  },
  'notes.all': {
    description: 'Every note of a project, oldest first.',
    input: InProject,
    output: z.array(Note),
  },
  'notes.add': {
    description: 'Leaves a note for later agents and the user: a finding, a decision, a dead end.',
    input: InThread.extend({ text: Detail.trim().min(1) }),
    output: Note,
    agents: { worktreeId: 'own-worktree', threadId: 'own-or-general-thread' },
    tool: 'add_note',
  },
  'notes.remove': { description: 'Deletes a note.', input: z.object({ id: Id }), output: Done },
} satisfies Methods
