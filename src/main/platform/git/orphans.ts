// A Git write goes on when its host ends. While it runs it holds a lock, named for its folder, so that the next host
// starts nothing there beside it.
import { createHash, randomUUID } from 'node:crypto'
import { existsSync, mkdirSync, readdirSync, rmSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { setTimeout as delay } from 'node:timers/promises'
import { SpinneyError } from '../../../shared/errors.ts'
import { lockFile } from '../../../sockets/lock.ts'

const WAIT_LIMIT_MS = 45_000
const LOOK_EVERY_MS = 100

const prefixFor = (cwd: string): string => createHash('sha256').update(cwd).digest('hex').slice(0, 16)

/** Returns how to take the mark away. Null if it could not be made: that must not stop the command. */
export function markRunning(marker: string): (() => void) | null {
  try {
    mkdirSync(dirname(marker), { recursive: true, mode: 0o700 })
    const release = lockFile(marker)
    return () => {
      release?.()
      rmSync(marker, { force: true })
    }
  } catch {
    return null
  }
}

function stillRuns(marker: string): boolean {
  if (!existsSync(marker)) return false
  const release = lockFile(marker)
  if (!release) return true
  release()
  rmSync(marker, { force: true })
  return false
}

/** The Git commands that earlier hosts left running. */
export class Orphans {
  private readonly folder: string
  private markers: string[]

  constructor(home: string) {
    this.folder = join(home, 'run', 'git')
    const names = existsSync(this.folder) ? readdirSync(this.folder) : []
    this.markers = names.map((name) => join(this.folder, name)).filter(stillRuns)
  }

  newMarker(cwd: string): string {
    return join(this.folder, `${prefixFor(cwd)}-${randomUUID()}.lock`)
  }

  runIn(cwd: string): boolean {
    const prefix = join(this.folder, prefixFor(cwd))
    this.markers = this.markers.filter((marker) => !marker.startsWith(prefix) || stillRuns(marker))
    return this.markers.some((marker) => marker.startsWith(prefix))
  }

  async untilEnded(cwd: string): Promise<void> {
    for (const deadline = Date.now() + WAIT_LIMIT_MS; this.runIn(cwd); await delay(LOOK_EVERY_MS)) {
      if (Date.now() > deadline)
        throw new SpinneyError(
          'git-busy',
          `A Git command that began before Spinney was last stopped still runs in ${cwd}.`,
          'Let it end, then try again.',
        )
    }
  }
}
