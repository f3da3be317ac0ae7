import { SpinneyError } from '../../shared/errors.ts'
import type { Agent } from '../../shared/methods/agents.ts'
import type { Store } from '../store/store.ts'
import { Signal } from '../system/events.ts'

export const agentTables = `
  CREATE TABLE agentCommands (name TEXT PRIMARY KEY, command TEXT NOT NULL) STRICT;
  CREATE TABLE agents (
    id TEXT PRIMARY KEY,
    worktreeId TEXT NOT NULL REFERENCES worktrees ON DELETE CASCADE,
    record TEXT NOT NULL
  ) STRICT;
  CREATE TABLE loopback (port INTEGER NOT NULL) STRICT;
`

/** What outlives the host. Whether an agent is at work now is read afresh from its terminal. */
export interface AgentRow extends Pick<
  Agent,
  | 'id'
  | 'projectId'
  | 'worktreeId'
  | 'name'
  | 'unread'
  | 'asleep'
  | 'topic'
  | 'permissionMode'
  | 'turn'
  | 'turns'
> {
  model?: string
  token: string
  terminalId: string | null
  /** Its task, from when it is queued until it is launched. */
  queuedTask: string | null
  /** The vendor's name for the conversation, once there is one to resume. */
  sessionId: string | null
  transcript: string | null
  hooked: boolean
  /** Where it was started, relative to its checkout. */
  cwd?: string
  /** Spinney gives it its turns and judges them, so their end is no news for the user. */
  inLane: boolean
  env?: Record<string, string>
  /** Its card is closed; the conversation can be opened again. */
  closed: boolean
  /** The last thing that it said, or why it failed. */
  message: string
}

export class AgentRows {
  /** Anything about this agent may have changed. */
  readonly changed = new Signal<AgentRow>()
  private readonly store: Store
  private readonly rows: Map<string, AgentRow>

  constructor(store: Store) {
    this.store = store
    const saved = store.all<{ id: string; record: string }>('SELECT * FROM agents ORDER BY rowid')
    this.rows = new Map(saved.map(({ id, record }) => [id, JSON.parse(record)]))
  }

  /** Oldest first. A row is one object for as long as it lives, so a holder sees every change. */
  all(): AgentRow[] {
    return [...this.rows.values()]
  }

  find(id: string): AgentRow | undefined {
    return this.rows.get(id)
  }

  get(id: string): AgentRow {
    const row = this.rows.get(id)
    if (row) return row
    throw new SpinneyError('agent-not-found', 'That agent is closed.', 'Start a new one.')
  }

  insert(row: AgentRow): void {
    this.store.run('INSERT INTO agents VALUES (?, ?, ?)', row.id, row.worktreeId, JSON.stringify(row))
    this.rows.set(row.id, row)
    this.changed.emit(row)
  }

  update(row: AgentRow, changes: Partial<AgentRow>): void {
    const before = JSON.stringify(row)
    const after = JSON.stringify(Object.assign(row, changes))
    if (after === before) return
    this.store.run('UPDATE agents SET record = ? WHERE id = ?', after, row.id)
    this.changed.emit(row)
  }

  delete(row: AgentRow): void {
    this.store.run('DELETE FROM agents WHERE id = ?', row.id)
    this.rows.delete(row.id)
    this.changed.emit(Object.assign(row, { closed: true }))
  }
}
