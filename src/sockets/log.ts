import { appendFileSync, renameSync, statSync } from 'node:fs'
import { join } from 'node:path'

const MAX_LOG_BYTES = 1_000_000

/** Records a fault. Never pass it terminal text, a task or a secret. */
export type Log = (what: string, error: unknown) => void

export function createLog(home: string, name: 'host' | 'terminal-host' = 'host'): Log {
  const file = join(home, `${name}.log`)
  return (what, error) => {
    try {
      if ((statSync(file, { throwIfNoEntry: false })?.size ?? 0) > MAX_LOG_BYTES)
        renameSync(file, `${file}.1`)
      const detail = error instanceof Error ? (error.stack ?? error.message) : String(error)
      appendFileSync(file, `${new Date().toISOString()} ${what}: ${detail.slice(0, 4000)}\n`, { mode: 0o600 })
    } catch {
      // A full disk must not turn one fault into two.
    }
  }
}
