import { DatabaseSync, type SQLInputValue, type StatementSync } from 'node:sqlite'
import { SpinneyError } from '../../../shared/errors.ts'
import { decode, type RecordFormat } from './records.ts'

const [BUSY, CORRUPT, NOT_A_DATABASE] = [5, 11, 26]
/** How long a write waits for another program, a backup tool say. The whole host waits with it. */
const LOCK_WAIT_MS = 5000

export interface BadRecord {
  what: string
  text: string
  fault: string
}

const codeOf = (error: unknown): number => ((error as { errcode?: number }).errcode ?? 0) & 0xff

export function isDamage(error: unknown): boolean {
  return [CORRUPT, NOT_A_DATABASE].includes(codeOf(error))
}

export class Store {
  private readonly database: DatabaseSync
  private readonly statements = new Map<string, StatementSync>()
  private readonly onBadRecord: (record: BadRecord) => void
  private inTransaction = false
  private locked = false

  /** `migrations` are SQL scripts; the database's version is how many of them it has had. */
  constructor(path: string, migrations: string[], onBadRecord: (record: BadRecord) => void) {
    this.onBadRecord = onBadRecord
    this.database = new DatabaseSync(path, { timeout: LOCK_WAIT_MS })
    try {
      this.prepare(path, migrations)
    } catch (error) {
      this.database.close()
      throw error
    }
  }

  private prepare(path: string, migrations: string[]): void {
    const version = this.get<{ user_version: number }>('PRAGMA user_version')?.user_version ?? 0
    if (version > migrations.length) {
      throw new SpinneyError(
        'data-too-new',
        `${path} was written by a newer Spinney, and was left untouched.`,
        'Update Spinney, or set SPINNEY_HOME to another folder.',
      )
    }
    const verdict = this.get<{ quick_check: string }>('PRAGMA quick_check(1)')?.quick_check
    if (verdict !== 'ok') throw Object.assign(new Error(verdict), { errcode: CORRUPT })
    this.database.exec('PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA foreign_keys = ON')
    if (version === migrations.length) return
    this.transaction(() => {
      for (const script of migrations.slice(version)) this.database.exec(script)
      this.database.exec(`PRAGMA user_version = ${migrations.length}`)
    })
  }

  all<Row>(sql: string, ...values: SQLInputValue[]): Row[] {
    return this.statement(sql).all(...values) as Row[]
  }

  get<Row>(sql: string, ...values: SQLInputValue[]): Row | undefined {
    return this.statement(sql).get(...values) as Row | undefined
  }

  /** Undefined for no record, and for one that cannot be read, which is reported. */
  read<Value>(format: RecordFormat<Value>, text: string | null | undefined): Value | undefined {
    if (text === null || text === undefined) return undefined
    const result = decode(format, text)
    if ('value' in result) return result.value
    this.onBadRecord({ what: format.what, text, fault: result.fault })
    return undefined
  }

  /** The readable ones of the column that the query calls `record`. */
  records<Value>(format: RecordFormat<Value>, sql: string, ...values: SQLInputValue[]): Value[] {
    return this.all<{ record: string }>(sql, ...values)
      .map(({ record }) => this.read(format, record))
      .filter((value) => value !== undefined)
  }

  /** Returns how many rows changed. */
  run(sql: string, ...values: SQLInputValue[]): number {
    return Number(this.writing(() => this.statement(sql).run(...values)).changes)
  }

  /** `work` must not be async. One inside another joins it. */
  transaction<Result>(work: () => Result): Result {
    if (this.inTransaction) return work()
    this.writing(() => this.database.exec('BEGIN IMMEDIATE'))
    this.inTransaction = true
    try {
      const result = work()
      this.database.exec('COMMIT')
      return result
    } catch (error) {
      // A full disk has rolled back already.
      if (this.database.isTransaction) this.database.exec('ROLLBACK')
      throw error
    } finally {
      this.inTransaction = false
    }
  }

  close(): void {
    this.database.close()
  }

  /** After one write has waited in vain the next ones do not wait, so that a long lock stalls the host only once. */
  private writing<Result>(write: () => Result): Result {
    try {
      const result = write()
      this.setLocked(false)
      return result
    } catch (error) {
      if (codeOf(error) !== BUSY) throw error
      this.setLocked(true)
      throw new SpinneyError(
        'database-locked',
        'Another program has locked Spinney’s database, so a change could not be saved.',
        'Close whatever has spinney.db open, then try again.',
      )
    }
  }

  private setLocked(locked: boolean): void {
    if (locked !== this.locked) this.database.exec(`PRAGMA busy_timeout = ${locked ? 0 : LOCK_WAIT_MS}`)
    this.locked = locked
  }

  private statement(sql: string): StatementSync {
    const statement = this.statements.get(sql) ?? this.database.prepare(sql)
    this.statements.set(sql, statement)
    return statement
  }
}
