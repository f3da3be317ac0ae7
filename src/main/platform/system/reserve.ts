// On a full disk, even a deletion needs a little room to write down what it does. This file holds that room.
import { randomBytes } from 'node:crypto'
import { existsSync, rmSync, statfsSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'

const RESERVE_BYTES = 2_000_000

const fileIn = (home: string): string => join(home, 'reserve')

/** Gives the room up if the disk is full, and takes it again once there is plenty. */
export function tendReserve(home: string): void {
  const { bavail, bsize } = statfsSync(home)
  const free = bavail * bsize
  if (free < RESERVE_BYTES / 2) rmSync(fileIn(home), { force: true })
  // Random, or a file system that compresses would set nothing aside.
  else if (free > 3 * RESERVE_BYTES && !existsSync(fileIn(home)))
    try {
      writeFileSync(fileIn(home), randomBytes(RESERVE_BYTES))
    } catch {
      // Something else has taken the room since.
      rmSync(fileIn(home), { force: true })
    }
}
