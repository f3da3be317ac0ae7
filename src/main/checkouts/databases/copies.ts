// A worktree's copies of the main checkout's databases. Each is written down before it is made, under a name that
// holds the worktree's random id, and only what is written down here is ever dropped.
import { basename, join } from 'node:path'
import { z } from 'zod'
import { Database } from '../../../shared/methods/setup.ts'
import type { Worktree } from '../../../shared/methods/worktrees.ts'
import type { Foundations } from '../../platform/foundations.ts'
import { encode, type RecordFormat } from '../../platform/store/index.ts'
import { KeyedQueue } from '../../platform/system/index.ts'
import { readDotenvValues } from '../dotenv/index.ts'
import type { Projects } from '../projects/index.ts'
import type { Connection, Engine } from './engine.ts'
import { mysql } from './mysql.ts'
import { postgres } from './postgres.ts'
import { isSameDatabase, isSameServer, sourceOf, type EngineName, type Location } from './sources.ts'
import { sqlite } from './sqlite.ts'

const ENGINES: Record<EngineName, Engine> = { postgres, mysql, sqlite }
/** With a worktree's id and Django's `test_` before it, a name must fit PostgreSQL's 63 bytes. */
const MAX_SOURCE_CHARS = 18

/** The password is read from the main checkout's file each time, and never stored. */
export interface Origin extends Location {
  entry: Database & { file: string; variable: string }
}

const ORIGIN: RecordFormat<Origin> = {
  what: 'a copy of a database, which is now never dropped,',
  schema: z.object({
    engine: z.enum(['postgres', 'mysql', 'sqlite']),
    host: z.string(),
    port: z.string(),
    user: z.string(),
    name: z.string(),
    entry: Database.extend({ file: z.string(), variable: z.string() }),
  }),
}

export interface Copy {
  name: string
  worktreeId: string
  projectId: string
  origin: Origin
  /** `named`: nothing is made yet. `making`: whatever has the name is half made. */
  state: 'named' | 'making' | 'made'
  /** Set once its worktree is gone for good. */
  dropAt: number | null
}

type Deps = Pick<Foundations, 'store' | 'home' | 'loginEnvironment' | 'log'> & { projects: Projects }

export class DatabaseCopies {
  private readonly deps: Deps
  /** By project: one copy's connection would keep the server from making another the quick way. */
  private readonly queue = new KeyedQueue()

  constructor(deps: Deps) {
    this.deps = deps
  }

  list(worktreeId?: string): Copy[] {
    return this.deps.store
      .all<Omit<Copy, 'origin'> & { origin: string }>('SELECT * FROM databaseCopies ORDER BY rowid')
      .filter((row) => !worktreeId || row.worktreeId === worktreeId)
      .flatMap((row) => {
        const origin = this.deps.store.read(ORIGIN, row.origin)
        return origin ? [{ ...row, origin }] : []
      })
  }

  find(worktreeId: string, source: Location): Copy | undefined {
    return this.list(worktreeId).find(({ origin }) => isSameDatabase(origin, source))
  }

  /** Gives the copy its name, so that files can point at it before it exists. */
  name({ id: worktreeId, projectId }: Worktree, { engine, host, port, user, name, entry }: Origin): Copy {
    const origin = { engine, host, port, user, name, entry }
    const known = this.find(worktreeId, origin)
    if (known) return known
    const plain = basename(name).toLowerCase().replace(/\W+/g, '_').slice(0, MAX_SOURCE_CHARS)
    const nameOf = (number: number): string => {
      const own = `${plain}_${worktreeId}${number > 1 ? `_${number}` : ''}`
      return engine === 'sqlite' ? join(this.deps.home, 'databases', `${own}.sqlite`) : own
    }
    const taken = this.list(worktreeId).map((copy) => copy.name)
    let number = 1
    while (taken.includes(nameOf(number))) number++
    const copy: Copy = { name: nameOf(number), worktreeId, projectId, origin, state: 'named', dropAt: null }
    const sql = `INSERT INTO databaseCopies VALUES (?, ?, ?, ?, 'named', NULL)`
    this.deps.store.run(sql, copy.name, worktreeId, projectId, encode(ORIGIN, origin))
    return copy
  }

  /** Makes the copy unless the server has it. `empty`: the main checkout's own database does not exist. */
  provide(copy: Copy, signal: AbortSignal): Promise<'kept' | 'copied' | 'empty'> {
    return this.queue.run(copy.projectId, async () => {
      const { name, origin } = copy
      const engine = ENGINES[origin.engine]
      const lasting = await this.connect(copy)
      const connection = { ...lasting, signal }
      const halfMade = this.list(copy.worktreeId).some((now) => now.name === name && now.state === 'making')
      if (halfMade) await engine.drop(connection, name)
      if (await engine.exists(connection, name)) {
        this.mark(copy, 'made')
        return 'kept'
      }
      const hasSource = await engine.exists(connection, origin.name)
      this.mark(copy, 'making')
      try {
        await (hasSource ? engine.copy(connection, name) : engine.createEmpty(connection, name))
      } catch (error) {
        await engine.drop(lasting, name).then(
          () => this.mark(copy, 'named'),
          // It stays marked as half made, so the next try drops it.
          () => {},
        )
        throw error
      }
      this.mark(copy, 'made')
      return hasSource ? 'copied' : 'empty'
    })
  }

  /** The worktree is gone for good: its copies go after `graceMs`, or earlier if that was asked before. */
  release(worktreeId: string, graceMs: number = 0): void {
    const sql = 'UPDATE databaseCopies SET dropAt = min(coalesce(dropAt, ?1), ?1) WHERE worktreeId = ?2'
    this.deps.store.run(sql, Date.now() + graceMs, worktreeId)
  }

  due(): Copy[] {
    return this.list().filter(({ dropAt }) => dropAt !== null && dropAt <= Date.now())
  }

  /** One whose server is down stays due, for the next time. */
  async dropDue(): Promise<void> {
    for (const copy of this.due()) {
      await this.queue
        .run(copy.projectId, () => this.drop(copy))
        .catch((error: unknown) => this.deps.log(`Dropping the database ${copy.name}`, error))
    }
  }

  private async drop(copy: Copy): Promise<void> {
    const { name, origin } = copy
    if (!this.due().some((due) => due.name === name)) return
    const inMain = await this.sourceNow(copy)
    const isMainsNow = inMain !== null && isSameDatabase(inMain, { ...origin, name })
    if (!isMainsNow) await ENGINES[origin.engine].drop(await this.connect(copy), name)
    this.deps.store.run('DELETE FROM databaseCopies WHERE name = ?', name)
  }

  private async sourceNow({ projectId, origin: { entry } }: Copy): Promise<ReturnType<typeof sourceOf>> {
    const values = await readDotenvValues(this.deps.projects.get(projectId).path, entry.file)
    return sourceOf(values, entry.variable, entry.engine)
  }

  private async connect(copy: Copy): Promise<Connection> {
    const { origin } = copy
    const now = await this.sourceNow(copy)
    // A password for another server must not be sent to this one.
    const { user, password } = now && isSameServer(now, origin) ? now : { ...origin, password: '' }
    return { ...origin, user, password, env: await this.deps.loginEnvironment() }
  }

  private mark({ name }: Copy, state: Copy['state']): void {
    this.deps.store.run('UPDATE databaseCopies SET state = ? WHERE name = ?', state, name)
  }
}
