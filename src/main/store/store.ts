import { DatabaseSync, type SQLInputValue, type StatementSync } from 'node:sqlite'
import { SpinneyError } from '../../shared/errors.ts'

const [CORRUPT, NOT_A_DATABASE] = [11, 26]

export function isDamage(error: unknown): boolean {
  return [CORRUPT, NOT_A_DATABASE].includes(((error as { errcode?: number }).errcode ?? 0) & 0xff)
}

export class Store {
  private readonly database: DatabaseSync
  private readonly statements = new Map<string, StatementSync>()
  private inTransaction = false

  /** `migrations` are SQL scripts; the database's version is how many of them it has had. */
  constructor(path: string, migrations: string[]) {
    this.database = new DatabaseSync(path)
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

  /** Returns how many rows changed. */
  run(sql: string, ...values: SQLInputValue[]): number {
    return Number(this.statement(sql).run(...values).changes)
  }

  /** `work` must not be async. One inside another joins it. */
  transaction<Result>(work: () => Result): Result {
    if (this.inTransaction) return work()
    this.database.exec('BEGIN IMMEDIATE')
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

  private statement(sql: string): StatementSync {
    const statement = this.statements.get(sql) ?? this.database.prepare(sql)
    this.statements.set(sql, statement)
    return statement
  }
}
