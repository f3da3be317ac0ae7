import { SpinneyError } from '../../../shared/errors.ts'
import type { Grant } from '../../../shared/methods/secrets.ts'
import type { Terminal } from '../../../shared/methods/terminals.ts'
import type { Worktree } from '../../../shared/methods/worktrees.ts'
import type { Worktrees } from '../../checkouts/worktrees/index.ts'
import type { Foundations } from '../../platform/foundations.ts'
import { DeferredSignal, newId, Signal } from '../../platform/system/index.ts'
import type { StoredSecret } from './vault.ts'

/** A worktree with the other members of its task, or a thread and so all its worktrees. */
export interface Holder {
  id: string
  title: string
}
interface GrantRow extends Omit<Grant, 'always' | 'running'> {
  holderId: string
  always: number
}
type Deps = Pick<Foundations, 'store' | 'events' | 'terminals'> & {
  worktrees: Worktrees
  threadOf: (worktreeId: string) => Holder | null
}

/** A timer cannot wait 25 days, and does not count the time that the machine sleeps. */
const LONGEST_TIMER_MS = 10 * 60_000

export class Grants {
  /** A grant has expired or was taken back. */
  readonly ended = new Signal<void>()
  readonly given = new DeferredSignal<void>()
  private readonly deps: Deps
  private timer: NodeJS.Timeout | undefined

  constructor(deps: Deps) {
    this.deps = deps
    deps.terminals.changes.on(({ type, terminal }) => {
      if (type !== 'exited' && type !== 'closed') return
      if (deps.store.run('DELETE FROM secret_terminals WHERE terminalId = ?', terminal.id))
        deps.events.changed('secrets')
    })
    this.watchExpiry()
  }

  /** The live ones, and expired ones whose value is still in a running terminal. */
  of(secretId: string): Grant[] {
    return this.rows(secretId)
      .map((row) => this.present(row))
      .filter(({ expiresAt, running }) => expiresAt > Date.now() || running.length > 0)
  }

  live(secretId: string, worktreeId: string): Grant | undefined {
    const row = this.rows(secretId, worktreeId).find(({ expiresAt }) => expiresAt > Date.now())
    return row && this.present(row)
  }

  require({ id, name }: StoredSecret, worktree: Worktree): Grant {
    const grant = this.live(id, worktree.id)
    if (grant) return grant
    const hint = `An agent asks with request_secrets or \`spinney secret request ${name}\`. The user grants it on the Secrets page or with \`spinney secret grant\`.`
    throw this.rows(id, worktree.id).length > 0
      ? new SpinneyError('grant-expired', `The grant of ${name} to ${worktree.title} has expired.`, hint)
      : new SpinneyError('no-grant', `${name} is not granted to ${worktree.title}.`, hint)
  }

  give(
    secret: StoredSecret,
    holder: Holder,
    { always, seconds }: { always: boolean; seconds: number },
  ): Grant {
    const { store, events } = this.deps
    store.transaction(() => {
      // What was approved under a grant ends with it.
      store.run(
        'DELETE FROM secret_commands WHERE grantId IN (SELECT id FROM secret_grants WHERE expiresAt <= ?)',
        Date.now(),
      )
      store.run(
        'INSERT INTO secret_grants VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET (always, expiresAt) = (excluded.always, excluded.expiresAt)',
        newId(),
        secret.id,
        holder.id,
        holder.title,
        Number(always),
        Date.now() + seconds * 1000,
      )
    })
    events.changed('secrets')
    this.watchExpiry()
    this.given.emit()
    return this.present(this.rows(secret.id).find(({ holderId }) => holderId === holder.id)!)
  }

  /** Returns how many were taken back, once their apps have ended. */
  async revoke(
    secretId: string,
    { grantId, worktreeId }: { grantId?: string; worktreeId?: string } = {},
  ): Promise<number> {
    const { store, events, terminals } = this.deps
    const rows = this.rows(secretId, worktreeId).filter(({ id }) => id === (grantId ?? id))
    const running = rows.flatMap(({ id }) => this.terminalsOf(id))
    for (const { id } of rows) store.run('DELETE FROM secret_grants WHERE id = ?', id)
    this.ended.emit()
    events.changed('secrets')
    await Promise.all(running.map(({ id }) => terminals.end(id)))
    return rows.length
  }

  forgetWorktree(worktreeId: string): void {
    const { store, events } = this.deps
    store.run('DELETE FROM secret_grants WHERE holderId = ?', worktreeId)
    store.run('DELETE FROM secret_placeholders WHERE worktreeId = ?', worktreeId)
    this.ended.emit()
    events.changed('secrets')
  }

  allowsCommand({ id, always }: Grant, digest: string): boolean {
    return (
      always ||
      Boolean(
        this.deps.store.get('SELECT 1 FROM secret_commands WHERE grantId = ? AND digest = ?', id, digest),
      )
    )
  }

  allowCommand({ id }: Grant, digest: string): void {
    this.deps.store.run('REPLACE INTO secret_commands VALUES (?, ?)', id, digest)
  }

  /** Kept in the store, so that a later host can still end the terminal. */
  lendTo(terminalId: string, { id }: Grant): void {
    this.deps.store.run('INSERT INTO secret_terminals VALUES (?, ?)', terminalId, id)
  }

  stop(): void {
    clearTimeout(this.timer)
  }

  private rows(secretId: string, worktreeId?: string): GrantRow[] {
    const { store, worktrees, threadOf } = this.deps
    const rows = store.all<GrantRow>(
      'SELECT * FROM secret_grants WHERE secretId = ? ORDER BY expiresAt DESC',
      secretId,
    )
    if (!worktreeId) return rows
    const holders = [...worktrees.taskOf(worktreeId).map((each) => each.worktreeId), threadOf(worktreeId)?.id]
    return rows.filter(({ holderId }) => holders.includes(holderId))
  }

  private present({ id, holder, always, expiresAt }: GrantRow): Grant {
    return {
      id,
      holder,
      expiresAt,
      always: always === 1,
      running: this.terminalsOf(id).map(({ name }) => name),
    }
  }

  private terminalsOf(grantId: string): Terminal[] {
    return this.deps.store
      .all<{ terminalId: string }>('SELECT terminalId FROM secret_terminals WHERE grantId = ?', grantId)
      .flatMap(({ terminalId }) => this.deps.terminals.find(terminalId) ?? [])
      .filter(({ exitCode }) => exitCode === null)
  }

  private watchExpiry(): void {
    this.stop()
    const sql = 'SELECT min(expiresAt) AS next FROM secret_grants WHERE expiresAt > ?'
    const next = this.deps.store.get<{ next: number | null }>(sql, Date.now())?.next
    if (!next) return
    const check = (): void => {
      this.ended.emit()
      this.deps.events.changed('secrets')
      this.watchExpiry()
    }
    this.timer = setTimeout(check, Math.min(LONGEST_TIMER_MS, next - Date.now() + 1)).unref()
  }
}
