// On a full disk, even a deletion needs a little room to write down what it does. This file holds that room.
import { randomBytes } from 'node:crypto'
import { existsSync, rmSync, statfsSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'

const RESERVE_BYTES = 2_000_000

const fileIn = (home: string): string => join(home, 'reserve')

function freeBytes(folder: string): number {
  const { bavail, bsize } = statfsSync(folder)
  return bavail * bsize
}

export const isFull = (folder: string): boolean => freeBytes(folder) < RESERVE_BYTES / 2

/** Gives the room up if the disk is full, and takes it again once there is plenty. */
export function tendReserve(home: string): void {
  if (isFull(home)) rmSync(fileIn(home), { force: true })
  // Random, or a file system that compresses would set nothing aside.
  else if (freeBytes(home) > 3 * RESERVE_BYTES && !existsSync(fileIn(home)))
    try {
      writeFileSync(fileIn(home), randomBytes(RESERVE_BYTES))
    } catch {
      // Something else has taken the room since.
      rmSync(fileIn(home), { force: true })
    }
}
