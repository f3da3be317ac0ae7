// Every project has a general thread, with the project's own id, for the tasks and notes that belong to no other.
// No worktree ever joins that one, since a thread's worktrees share its granted keys.
import { SpinneyError } from '../../../shared/errors.ts'
import type { Note, PlanVersion, Thread } from '../../../shared/methods/threads.ts'
import { firstLine } from '../../../shared/text.ts'
import { bundleOf } from '../../checkouts/worktrees/index.ts'
import type { Foundations } from '../../platform/foundations.ts'
import { newId, Signal } from '../../platform/system/index.ts'

type Row = Omit<Thread, 'worktreeIds'>
type VersionRow = Omit<PlanVersion, 'firstLine'> & { plan: string }

/** The members of a task are all in the thread that one of them has joined. */
const JOINED = `
  SELECT threadId, ifnull(others.worktreeId, joined.worktreeId) AS worktreeId, joined.rowid AS place
  FROM threadWorktrees joined LEFT JOIN members USING (worktreeId) LEFT JOIN members others USING (folder)`
/** The threads that have a worktree in the project ?1. */
const REACHING_IN = `SELECT threadId FROM (${JOINED}) JOIN worktrees ON id = worktreeId WHERE projectId = ?1`

const VERSIONS = 'SELECT version, author, writtenAt, plan FROM planVersions WHERE threadId = ?'

export class Threads {
  /** Each gets a thread's id before it is deleted, and throws to refuse that. */
  readonly removalGuards: ((id: string) => void)[] = []
  readonly removed = new Signal<string>()
  private readonly deps: Pick<Foundations, 'store' | 'events'>

  constructor(deps: Pick<Foundations, 'store' | 'events'>) {
    this.deps = deps
  }

  general(projectId: string): Thread {
    this.deps.store.run(`INSERT OR IGNORE INTO threads VALUES (?1, ?1, 'General', '')`, projectId)
    return this.get(projectId)
  }

  /** Its own, and those of other projects that one of its worktrees is in. */
  list(projectId: string): Thread[] {
    const sql = `SELECT * FROM threads WHERE id <> ?1 AND (projectId = ?1 OR id IN (${REACHING_IN})) ORDER BY rowid DESC`
    return [
      this.general(projectId),
      ...this.deps.store.all<Row>(sql, projectId).map((row) => this.describe(row)),
    ]
  }

  get(id: string): Thread {
    const row = this.deps.store.get<Row>('SELECT * FROM threads WHERE id = ?', id)
    if (row) return this.describe(row)
    throw new SpinneyError(
      'thread-not-found',
      `There is no thread ${id}.`,
      'Run `spinney thread list` to see them.',
    )
  }

  /** Null for a worktree that has joined none. */
  of(worktreeId: string): Thread | null {
    const sql = `SELECT threadId FROM (${JOINED}) WHERE worktreeId = ?`
    const joined = this.deps.store.get<{ threadId: string }>(sql, worktreeId)
    return joined ? this.get(joined.threadId) : null
  }

  create(projectId: string, title: string): Thread {
    const id = newId()
    this.deps.store.run(`INSERT INTO threads VALUES (?, ?, ?, '')`, id, projectId, title)
    return this.announce(id)
  }

  rename(id: string, title: string): void {
    this.deps.store.run('UPDATE threads SET title = ? WHERE id = ?', title, id)
    this.announce(id)
  }

  /** The one way to replace a plan, so that every text it has had is kept. */
  writePlan(id: string, plan: string, author: string): Thread {
    const { store } = this.deps
    if (plan !== this.get(id).plan)
      store.transaction(() => {
        store.run(
          'INSERT INTO planVersions SELECT ?1, ifnull(max(version), 0) + 1, ?2, ?3, ?4 FROM planVersions WHERE threadId = ?1',
          id,
          plan,
          author,
          Date.now(),
        )
        store.run('UPDATE threads SET plan = ? WHERE id = ?', plan, id)
      })
    return this.announce(id)
  }

  /** Newest first. */
  planVersions(id: string): PlanVersion[] {
    return this.deps.store
      .all<VersionRow>(`${VERSIONS} ORDER BY version DESC`, id)
      .map(({ plan, ...version }) => ({ ...version, firstLine: firstLine(plan) }))
  }

  planVersion(id: string, version: number): PlanVersion & { plan: string } {
    const row = this.deps.store.get<VersionRow>(`${VERSIONS} AND version = ?`, id, version)
    if (row) return { ...row, firstLine: firstLine(row.plan) }
    throw new SpinneyError(
      'version-not-found',
      `This plan has no version ${version}.`,
      'Run `spinney plan history` to see them.',
    )
  }

  /** Joining the general thread means leaving any other. */
  join(threadId: string, worktreeId: string): void {
    const { store, events } = this.deps
    const { projectId } = this.get(threadId)
    const ids = bundleOf(store, worktreeId).members?.map((member) => member.worktreeId) ?? [worktreeId]
    store.transaction(() => {
      for (const id of ids) {
        if (threadId === projectId) store.run('DELETE FROM threadWorktrees WHERE worktreeId = ?', id)
        else store.run('REPLACE INTO threadWorktrees VALUES (?, ?)', id, threadId)
      }
    })
    for (const topic of ['threads', 'tasks', 'notes', 'secrets'] as const) events.changed(topic)
  }

  remove(id: string): void {
    const { projectId } = this.get(id)
    if (id === projectId)
      throw new SpinneyError(
        'general-thread',
        'The general thread cannot be deleted.',
        'Delete its tasks and notes instead.',
      )
    for (const guard of this.removalGuards) guard(id)
    this.deps.store.run('DELETE FROM threads WHERE id = ?', id)
    for (const topic of ['threads', 'tasks', 'notes'] as const) this.deps.events.changed(topic)
    this.removed.emit(id)
  }

  notes(projectId: string): Note[] {
    const sql = `SELECT notes.* FROM notes JOIN threads ON threads.id = threadId
      WHERE projectId = ?1 OR threadId IN (${REACHING_IN}) ORDER BY notes.rowid`
    return this.deps.store.all<Note>(sql, projectId)
  }

  addNote(threadId: string, text: string, author: string): Note {
    const note = { id: newId(), threadId, text, author, createdAt: Date.now() }
    this.deps.store.run('INSERT INTO notes VALUES (?, ?, ?, ?, ?)', ...Object.values(note))
    this.deps.events.changed('notes')
    return note
  }

  removeNote(id: string): void {
    if (this.deps.store.run('DELETE FROM notes WHERE id = ?', id) === 0)
      throw new SpinneyError(
        'note-not-found',
        `There is no note ${id}.`,
        'Run `spinney note list` to see them.',
      )
    this.deps.events.changed('notes')
  }

  private announce(id: string): Thread {
    const thread = this.get(id)
    this.deps.events.changed('threads')
    return thread
  }

  private describe(row: Row): Thread {
    const sql = `SELECT worktreeId FROM (${JOINED}) WHERE threadId = ? GROUP BY worktreeId ORDER BY min(place)`
    const joined = this.deps.store.all<{ worktreeId: string }>(sql, row.id)
    return { ...row, worktreeIds: joined.map(({ worktreeId }) => worktreeId) }
  }
}
