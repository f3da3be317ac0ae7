import { truncateSync } from 'node:fs'
import { join } from 'node:path'
import { DatabaseSync } from 'node:sqlite'

const [BUSY, CORRUPT, NOT_A_DATABASE] = [5, 11, 26]

const codeOf = (error: unknown): number => (error as { errcode?: number }).errcode ?? 0

/** An open SQLite transaction is the one lock that Node offers on every platform. It needs no room on the disk. */
function hold(path: string): DatabaseSync | null {
  const file = new DatabaseSync(path)
  try {
    // The wait settles two processes that ask at the same moment.
    file.exec('PRAGMA busy_timeout = 50; PRAGMA journal_mode = MEMORY; BEGIN IMMEDIATE')
    return file
  } catch (error) {
    file.close()
    if (codeOf(error) === BUSY) return null
    throw error
  }
}

/** Takes a lock that the system releases when the process dies; null if another process has it. */
export function lockFile(path: string): (() => void) | null {
  let file: DatabaseSync | null
  try {
    file = hold(path)
  } catch (error) {
    if (![CORRUPT, NOT_A_DATABASE].includes(codeOf(error))) throw error
    // Its content means nothing. It is emptied and not replaced, so that a process that holds it still does.
    truncateSync(path)
    file = hold(path)
  }
  if (!file) return null
  // The listener also keeps the connection from being collected.
  const release = (): void => {
    process.off('exit', release)
    file.close()
  }
  process.on('exit', release)
  return release
}

export function takeLock(home: string, name: 'host' | 'terminals'): (() => void) | null {
  return lockFile(join(home, `${name}.lock`))
}
