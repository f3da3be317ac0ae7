// What applies to a worktree: its own thread, and then the general one.
import type { BacklogTask, Note, Thread } from '../../../shared/methods/threads.ts'
import { SpinneyError } from '../../../shared/errors.ts'
import type { Worktrees } from '../../checkouts/worktrees/index.ts'
import { toMarkdown } from './markdown.ts'
import { describeTask, type StoredTask, type Tasks } from './tasks.ts'
import type { Threads } from './threads.ts'

export type ReadingDeps = { threads: Threads; tasks: Tasks; worktrees: Worktrees }
export type Scope = { worktreeId: string; threadId?: string }

/** A thread of another project counts if the worktree's own project has a worktree in it. */
export function threadFor({ threads, worktrees }: ReadingDeps, { worktreeId, threadId }: Scope): Thread {
  const general = threads.general(worktrees.get(worktreeId).projectId)
  if (threadId === undefined) return threads.of(worktreeId) ?? general
  const thread = threads.get(threadId)
  if (thread.projectId === general.id || threads.list(general.id).some(({ id }) => id === threadId))
    return thread
  throw new SpinneyError(
    'thread-not-found',
    'That thread is another project’s.',
    'Run `spinney thread list` to see this one’s.',
  )
}

function storedIn({ threads, tasks }: ReadingDeps, projectId: string): StoredTask[] {
  const foreign = threads.list(projectId).filter((thread) => thread.projectId !== projectId)
  const theirs = foreign.flatMap(({ id, projectId: home }) =>
    tasks.all(home).filter(({ threadId }) => threadId === id),
  )
  return [...tasks.all(projectId), ...theirs]
}

/** Of the worktree's project, or of another project's thread that reaches into it. */
export function findTaskInReach(deps: ReadingDeps, worktreeId: string, id: string): StoredTask | undefined {
  const { projectId } = deps.worktrees.get(worktreeId)
  return deps.tasks.find(projectId, id) ?? storedIn(deps, projectId).find((task) => task.id === id)
}

export function taskInReach(deps: ReadingDeps, worktreeId: string, id: string): StoredTask {
  return findTaskInReach(deps, worktreeId, id) ?? deps.tasks.get(deps.worktrees.get(worktreeId).projectId, id)
}

export function allTasks(deps: ReadingDeps, projectId: string): BacklogTask[] {
  return storedIn(deps, projectId).map((task, _index, all) =>
    task.projectId === projectId ? describeTask(task, all) : deps.tasks.describe(task),
  )
}

/** A named thread alone; else the worktree's own and then the general one. */
function threadsIn(deps: ReadingDeps, scope: Scope): [Thread, ...Thread[]] {
  const thread = threadFor(deps, scope)
  const alone = scope.threadId !== undefined || thread.id === thread.projectId
  return alone ? [thread] : [thread, deps.threads.general(deps.worktrees.get(scope.worktreeId).projectId)]
}

function inScope<Item extends BacklogTask | Note>(
  deps: ReadingDeps,
  scope: Scope,
  all: (projectId: string) => Item[],
): Item[] {
  const threads = threadsIn(deps, scope)
  const items = all(deps.worktrees.get(scope.worktreeId).projectId)
  return threads.flatMap(({ id }) => items.filter(({ threadId }) => threadId === id))
}

export function tasksIn(deps: ReadingDeps, scope: Scope): BacklogTask[] {
  return inScope(deps, scope, (projectId) => allTasks(deps, projectId))
}

/** From outside any thread, all tasks are on offer. */
export function tasksOnOffer(deps: ReadingDeps, scope: Scope): BacklogTask[] {
  const { id, projectId } = threadFor(deps, scope)
  return scope.threadId === undefined && id === projectId ? allTasks(deps, projectId) : tasksIn(deps, scope)
}

export function notesIn(deps: ReadingDeps, scope: Scope): Note[] {
  return inScope(deps, scope, (projectId) => deps.threads.notes(projectId))
}

export function plansIn(deps: ReadingDeps, scope: Scope): Thread[] {
  return threadsIn(deps, scope).filter(({ plan }) => plan.trim())
}

export function readThread(deps: ReadingDeps, scope: Scope): string {
  const [thread, general] = threadsIn(deps, scope)
  return toMarkdown(thread, tasksIn(deps, scope), notesIn(deps, scope), general?.plan)
}
