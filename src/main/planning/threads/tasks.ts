// One host owns the store, and nothing here awaits between reading a task and writing it. So a claim is atomic.
import { z } from 'zod'
import { SpinneyError } from '../../../shared/errors.ts'
import { BacklogTask } from '../../../shared/methods/threads.ts'
import type { Foundations } from '../../platform/foundations.ts'
import { encode, type RecordFormat } from '../../platform/store/index.ts'
import { DeferredSignal, newId } from '../../platform/system/index.ts'
import { graphFault } from './graph.ts'

/** `worktree` holds a task until the agent that was started for it is there. */
const Holder = z.object({
  kind: z.enum(['user', 'agent', 'worktree', 'group']),
  id: z.string(),
  label: z.string(),
})
export type Holder = z.infer<typeof Holder>

const StoredTask = BacklogTask.omit({ state: true, free: true, claimedBy: true, agentId: true }).extend({
  projectId: z.string(),
  position: z.number(),
  done: z.boolean(),
  holder: Holder.nullable(),
})
export type StoredTask = z.infer<typeof StoredTask>

const RECORD: RecordFormat<StoredTask> = { what: 'a task', schema: StoredTask }

type NewTask = Pick<StoredTask, 'title'> &
  Partial<Pick<StoredTask, 'detail' | 'dependsOn' | 'key' | 'agent' | 'research' | 'repositories'>>

export function describeTask(task: StoredTask, all: StoredTask[]): BacklogTask {
  const { projectId, position, done, holder, ...shown } = task
  const state = done ? 'done' : holder ? 'claimed' : 'open'
  return {
    ...shown,
    state,
    claimedBy: holder?.label ?? null,
    agentId: holder?.kind === 'agent' ? holder.id : null,
    free: state === 'open' && waitsFor(task, all).length === 0,
  }
}

function waitsFor({ dependsOn }: StoredTask, all: StoredTask[]): StoredTask[] {
  return dependsOn.length === 0 ? [] : all.filter(({ id, done }) => !done && dependsOn.includes(id))
}

const isSame = (one: Holder | null, other: Holder): boolean => one?.kind === other.kind && one.id === other.id

export class Tasks {
  readonly changed = new DeferredSignal<void>()
  private readonly deps: Pick<Foundations, 'store' | 'events'>

  constructor(deps: Pick<Foundations, 'store' | 'events'>) {
    this.deps = deps
  }

  all(projectId: string): StoredTask[] {
    return this.where('projectId', projectId)
  }

  get(projectId: string, id: string): StoredTask {
    const task = this.find(projectId, id)
    if (task) return task
    throw new SpinneyError(
      'task-not-found',
      `There is no task ${id}.`,
      'Run `spinney task list` to see them.',
    )
  }

  find(projectId: string, id: string): StoredTask | undefined {
    return this.where('id', id).find((task) => task.projectId === projectId)
  }

  describe(task: StoredTask): BacklogTask {
    return describeTask(
      task,
      task.dependsOn.flatMap((id) => this.where('id', id)),
    )
  }

  add({ id: threadId, projectId }: { id: string; projectId: string }, fields: NewTask): StoredTask {
    const last =
      this.deps.store.get<{ last: number | null }>('SELECT max(position) AS last FROM tasks')?.last ?? 0
    const blank = {
      detail: '',
      dependsOn: [],
      key: null,
      agent: null,
      research: '',
      worktreeId: null,
      holder: null,
    }
    for (const id of fields.dependsOn ?? []) this.get(projectId, id)
    return this.save({
      id: newId(),
      threadId,
      projectId,
      position: last + 1,
      done: false,
      ...blank,
      ...fields,
    })
  }

  update(task: StoredTask, changes: Partial<StoredTask>): StoredTask {
    if (changes.dependsOn) {
      for (const id of changes.dependsOn) this.get(task.projectId, id)
      const all = this.all(task.projectId)
      const known = new Set(all.map(({ id }) => id))
      const links = (each: StoredTask): string[] =>
        each.id === task.id ? (changes.dependsOn ?? []) : each.dependsOn
      if (
        graphFault(all.map((each) => ({ id: each.id, dependsOn: links(each).filter((id) => known.has(id)) })))
      )
        throw new SpinneyError(
          'dependency-cycle',
          `“${task.title}” would wait for itself.`,
          'Take a dependency out first.',
        )
    }
    return this.save({ ...task, ...changes })
  }

  /** The position in front of a task, or after the last. */
  positionBefore(projectId: string, id: string | null): number {
    const positions = this.all(projectId).map(({ position }) => position)
    if (id === null) return (positions.at(-1) ?? 0) + 1
    const { position } = this.get(projectId, id)
    return (position + (positions.findLast((other) => other < position) ?? position - 1)) / 2
  }

  claim(task: StoredTask, holder: Holder, worktreeId: string | null): StoredTask {
    if (task.done) throw new SpinneyError('task-done', `“${task.title}” is done.`, 'Reopen it first.')
    // The user may be fifty scripts at once, so only an agent can claim what it holds already.
    if (task.holder && !(holder.kind === 'agent' && isSame(task.holder, holder))) throw this.taken(task)
    const [blocker] = waitsFor(task, this.all(task.projectId))
    if (blocker)
      throw new SpinneyError(
        'task-blocked',
        `“${task.title}” waits for “${blocker.title}”.`,
        'Claim another task.',
      )
    return this.save({ ...task, holder, worktreeId })
  }

  /** The user may change any task that no group runs; an agent only one that nobody else holds. */
  requireAccess(task: StoredTask, caller: Holder): StoredTask {
    const { holder, done } = task
    const allowed = caller.kind === 'user' ? holder?.kind !== 'group' : !holder || isSame(holder, caller)
    if (allowed || done) return task
    throw this.taken(task)
  }

  heldBy(holder: Pick<Holder, 'kind' | 'id'>): StoredTask[] {
    return this.where('holder.id', holder.id).filter(
      (task) => !task.done && task.holder?.kind === holder.kind,
    )
  }

  release(holder: Pick<Holder, 'kind' | 'id'>): void {
    for (const task of this.heldBy(holder)) this.save({ ...task, holder: null })
  }

  /** The ids of all who hold a task in this way. */
  holders(kind: Holder['kind']): string[] {
    return this.where('holder.kind', kind).flatMap(({ holder }) => holder?.id ?? [])
  }

  remove({ id, projectId }: StoredTask): void {
    this.deps.store.transaction(() => {
      this.deps.store.run('DELETE FROM tasks WHERE id = ?', id)
      for (const task of this.all(projectId).filter(({ dependsOn }) => dependsOn.includes(id)))
        this.save({ ...task, dependsOn: task.dependsOn.filter((other) => other !== id) })
    })
    this.announce()
  }

  private taken({ title, holder }: StoredTask): SpinneyError {
    const hint = holder?.kind === 'group' ? 'Skip its lane, or clean up the group.' : 'Claim another task.'
    return new SpinneyError('task-claimed', `“${title}” is claimed by ${holder?.label}.`, hint)
  }

  private where(path: string, value: string): StoredTask[] {
    // A record that says nothing of its project is selected too, so that reading it reports it.
    const matches =
      path === 'id'
        ? 'id = ?'
        : `iif(json_valid(record), record ->> '$.${path}' = ? OR record ->> '$.projectId' IS NULL, 1)`
    return this.deps.store.records(
      RECORD,
      `SELECT record FROM tasks WHERE ${matches} ORDER BY position`,
      value,
    )
  }

  private save(task: StoredTask): StoredTask {
    this.deps.store.run(
      'REPLACE INTO tasks VALUES (?, ?, ?, ?)',
      task.id,
      task.threadId,
      task.position,
      encode(RECORD, task),
    )
    this.announce()
    return task
  }

  private announce(): void {
    // Its thread may show in other projects too.
    this.deps.events.changed('tasks')
    this.changed.emit()
  }
}
