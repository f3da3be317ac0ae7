// What applies to a worktree: its own thread, and then the general one.
import type { BacklogTask, Note, Thread } from '../../../shared/methods/threads.ts'
import { SpinneyError } from '../../../shared/errors.ts'
import type { Worktrees } from '../../checkouts/worktrees/index.ts'
import { toMarkdown } from './markdown.ts'
import { describeTask, type Tasks } from './tasks.ts'
import type { Threads } from './threads.ts'

export type ReadingDeps = { threads: Threads; tasks: Tasks; worktrees: Worktrees }
export type Scope = { worktreeId: string; threadId?: string }

export function threadFor({ threads, worktrees }: ReadingDeps, { worktreeId, threadId }: Scope): Thread {
  const general = threads.general(worktrees.get(worktreeId).projectId)
  const thread = threadId === undefined ? (threads.of(worktreeId) ?? general) : threads.get(threadId)
  if (thread.projectId === general.id) return thread
  throw new SpinneyError(
    'thread-not-found',
    'That thread is another project’s.',
    'Run `spinney thread list` to see this one’s.',
  )
}

export function allTasks({ tasks }: ReadingDeps, projectId: string): BacklogTask[] {
  return tasks.all(projectId).map((task, _index, all) => describeTask(task, all))
}

/** A named thread alone; else the worktree's own and then the general one. */
function threadsIn(deps: ReadingDeps, scope: Scope): [Thread, ...Thread[]] {
  const thread = threadFor(deps, scope)
  const alone = scope.threadId !== undefined || thread.id === thread.projectId
  return alone ? [thread] : [thread, deps.threads.general(thread.projectId)]
}

function inScope<Item extends BacklogTask | Note>(
  deps: ReadingDeps,
  scope: Scope,
  all: (projectId: string) => Item[],
): Item[] {
  const threads = threadsIn(deps, scope)
  const items = all(threads[0].projectId)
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
