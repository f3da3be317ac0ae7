import type { LogEntry } from '../../../shared/methods/secrets.ts'
import { plainText } from '../../../shared/text.ts'
import type { Foundations } from '../../platform/foundations.ts'
import { endTree } from '../../platform/system/index.ts'

const KEPT_ENTRIES = 10_000
const LONGEST_PURPOSE = 2000
const BEGUN = 'Begun'

type Deps = Pick<Foundations, 'store' | 'events'>

/** Who used or was refused which key, and what for. A use that cannot be written here does not happen. */
export class UseLog {
  private readonly deps: Deps

  constructor(deps: Deps) {
    this.deps = deps
  }

  list(limit: number): LogEntry[] {
    const sql =
      'SELECT id, at, who, worktree, names, purpose, outcome FROM secret_log ORDER BY id DESC LIMIT ?'
    return this.deps.store.all<LogEntry>(sql, limit)
  }

  /** `processTag` is the environment entry that marks what the use starts. */
  add(entry: Omit<LogEntry, 'id' | 'at' | 'outcome'> & { outcome?: string; processTag?: string }): number {
    const { store, events } = this.deps
    const { who, worktree, names, purpose, outcome = BEGUN, processTag = null } = entry
    const { id } = store.get<{ id: number }>(
      'INSERT INTO secret_log VALUES (NULL, ?, ?, ?, ?, ?, ?, ?) RETURNING id',
      Date.now(),
      who,
      worktree,
      names,
      plainText(purpose).slice(0, LONGEST_PURPOSE),
      outcome,
      processTag,
    )!
    store.run('DELETE FROM secret_log WHERE id <= ?', id - KEPT_ENTRIES)
    events.changed('secrets')
    return id
  }

  finish(id: number, outcome: string): void {
    this.deps.store.run('UPDATE secret_log SET outcome = ? WHERE id = ?', outcome, id)
    this.deps.events.changed('secrets')
  }

  /** A command that outlived its host has a value and no time limit, so it is ended. */
  async recover(): Promise<void> {
    const sql = 'SELECT id, processTag FROM secret_log WHERE outcome = ?'
    for (const { id, processTag } of this.deps.store.all<{ id: number; processTag: string | null }>(
      sql,
      BEGUN,
    )) {
      if (processTag) await endTree([], processTag, { first: 'SIGKILL', desktopApps: true })
      this.finish(id, 'Interrupted: Spinney ended')
    }
  }
}
