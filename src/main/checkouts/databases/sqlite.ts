import { existsSync } from 'node:fs'
import { mkdir, open, rename, rm, stat, chmod, writeFile } from 'node:fs/promises'
import { dirname } from 'node:path'
import { backup, DatabaseSync } from 'node:sqlite'
import { messageOf, SpinneyError } from '../../../shared/errors.ts'
import type { Engine } from './engine.ts'

const HEADER = 'SQLite format 3\0'
/** In several steps, a backup would start over after each write of the running app. */
const ALL_PAGES = 2 ** 31 - 1

/** The file, and those that SQLite keeps beside it. They are one database, and never go apart. */
export function withSidecars(path: string): string[] {
  return ['', '-wal', '-shm', '-journal'].map((ending) => path + ending)
}

export async function isSqliteFile(path: string): Promise<boolean> {
  if (!(await stat(path).catch(() => null))?.isFile()) return false
  const file = await open(path)
  const { buffer } = await file
    .read(Buffer.alloc(HEADER.length), 0, HEADER.length, 0)
    .finally(() => file.close())
  return buffer.toString('latin1') === HEADER
}

async function removeDatabase(path: string): Promise<void> {
  for (const file of withSidecars(path)) await rm(file, { force: true })
}

/** A consistent copy, with what is still in the write-ahead log. It takes the place of whatever is at `target`. */
export async function copySqlite(source: string, target: string): Promise<void> {
  const draft = `${target}.spinney-copy`
  await mkdir(dirname(target), { recursive: true })
  await removeDatabase(draft)
  try {
    // Opened only for reading, it would leave its log files behind in the main checkout.
    const database = new DatabaseSync(source)
    await backup(database, draft, { rate: ALL_PAGES }).finally(() => database.close())
    await chmod(draft, (await stat(source)).mode)
    await removeDatabase(target)
    await rename(draft, target)
  } catch (error) {
    await removeDatabase(draft)
    throw new SpinneyError(
      'database-failed',
      `SQLite could not copy ${source}: ${messageOf(error)}.`,
      'Mend that, or take it out of the setup’s databases, then retry.',
    )
  }
}

/** For a file outside the checkout. A name is a path. */
export const sqlite: Engine = {
  exists: async (_connection, path) => existsSync(path),
  async createEmpty(_connection, path) {
    await mkdir(dirname(path), { recursive: true })
    await writeFile(path, '', { flag: 'wx' })
  },
  copy: ({ name }, path) => copySqlite(name, path),
  drop: (_connection, path) => removeDatabase(path),
}
