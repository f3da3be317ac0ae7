import { z } from 'zod'
import { SpinneyError } from '../../../shared/errors.ts'
import { Agent } from '../../../shared/methods/agents.ts'
import type { Worktree } from '../../../shared/methods/worktrees.ts'
import { encode, type RecordFormat, type Store } from '../../platform/store/index.ts'
import { Signal } from '../../platform/system/index.ts'

/** What outlives the host. Whether an agent is at work now is read afresh from its terminal. */
const AgentRow = Agent.pick({
  id: true,
  projectId: true,
  worktreeId: true,
  name: true,
  unread: true,
  asleep: true,
  topic: true,
  permissionMode: true,
  turn: true,
  turns: true,
  terminalId: true,
}).extend({
  model: z.string().optional(),
  token: z.string(),
  /** Its task, from when it is queued until it is launched. */
  queuedTask: z.string().nullable(),
  /** Messages that are to arrive whatever becomes of their sender, and have yet to be typed. */
  outbox: z.array(z.object({ id: z.string(), text: z.string() })).optional(),
  /** The vendor's name for the conversation, once there is one to resume. */
  sessionId: z.string().nullable(),
  transcript: z.string().nullable(),
  hooked: z.boolean(),
  missing: Agent.shape.missing.optional(),
  /** Where it was started, relative to its checkout. */
  cwd: z.string().optional(),
  /** Spinney gives it its turns and judges them, so their end is no news for the user. */
  inLane: z.boolean(),
  /** It only reads the worktree's diff, so the work and its messages are another's. */
  reviews: z.boolean().optional(),
  env: z.record(z.string(), z.string()).optional(),
  /** Its card is closed; the conversation can be opened again. */
  closed: z.boolean(),
  /** Its first task, in full. */
  task: z.string().optional(),
  /** When its latest turn ended. */
  endedAt: z.number().optional(),
  /** Why its latest turn failed, if by more than an error. */
  died: z.boolean().optional(),
  limit: Agent.shape.limit.optional(),
  /** The last thing that it said, or why it failed. */
  message: z.string(),
})
export type AgentRow = z.infer<typeof AgentRow>

const RECORD: RecordFormat<AgentRow> = {
  what: 'an agent, whose program may still run (see `spinney host status`),',
  schema: AgentRow,
}

export class AgentRows {
  /** Anything about this agent may have changed. */
  readonly changed = new Signal<AgentRow>()
  private readonly store: Store
  private readonly rows: Map<string, AgentRow>

  constructor(store: Store) {
    this.store = store
    const saved = store.records(RECORD, 'SELECT record FROM agents ORDER BY rowid')
    this.rows = new Map(saved.map((row) => [row.id, row]))
  }

  /** Reads the rows that came back from the trash with a worktree. Their programs have ended. */
  takeUp(worktreeId: string): void {
    const sql = 'SELECT record FROM agents WHERE worktreeId = ? ORDER BY rowid'
    for (const row of this.store.records(RECORD, sql, worktreeId))
      if (!this.rows.has(row.id))
        this.insert({ ...row, terminalId: null, queuedTask: null, outbox: [], unread: false })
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
    this.store.run('REPLACE INTO agents VALUES (?, ?, ?)', row.id, row.worktreeId, encode(RECORD, row))
    this.rows.set(row.id, row)
    this.changed.emit(row)
  }

  update(row: AgentRow, changes: Partial<AgentRow>): void {
    const after = encode(RECORD, { ...row, ...changes })
    if (after === encode(RECORD, row)) return
    // The write comes first, so that one which fails leaves memory as the database has it.
    this.store.run('UPDATE agents SET record = ? WHERE id = ?', after, row.id)
    Object.assign(row, changes)
    this.changed.emit(row)
  }

  moveTo(row: AgentRow, { id: worktreeId, projectId }: Worktree): void {
    this.store.transaction(() => {
      this.store.run('UPDATE agents SET worktreeId = ? WHERE id = ?', worktreeId, row.id)
      this.update(row, { worktreeId, projectId, terminalId: null })
    })
  }

  delete(row: AgentRow): void {
    this.store.run('DELETE FROM agents WHERE id = ?', row.id)
    this.rows.delete(row.id)
    this.changed.emit(Object.assign(row, { closed: true }))
  }
}
