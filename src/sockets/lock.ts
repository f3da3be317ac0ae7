import { join } from 'node:path'
import { DatabaseSync } from 'node:sqlite'

const SQLITE_BUSY = 5

/**
 * Takes a lock that the system releases when the process dies; null if another process has it.
 * An open SQLite transaction is the one such lock that Node offers on every platform.
 */
export function takeLock(home: string, name: 'host' | 'terminals'): (() => void) | null {
  const file = new DatabaseSync(join(home, `${name}.lock`))
  try {
    // The wait settles two processes that ask at the same moment.
    file.exec('PRAGMA busy_timeout = 50; PRAGMA journal_mode = OFF; BEGIN IMMEDIATE')
  } catch (error) {
    file.close()
    if ((error as { errcode?: number }).errcode === SQLITE_BUSY) return null
    throw error
  }
  // The listener also keeps the connection from being collected.
  const release = (): void => {
    process.off('exit', release)
    file.close()
  }
  process.on('exit', release)
  return release
}
