// Moves a file or folder. It replaces nothing, and removes nothing before a whole copy is in its new place.
import { renameSync } from 'node:fs'
import { cp, lstat, readdir, rm } from 'node:fs/promises'
import { basename, dirname, join } from 'node:path'
import { hasCode, SpinneyError } from '../../../shared/errors.ts'
import { deleteFolder, isTaken, newId } from '../../platform/system/index.ts'

export function alreadyExists(path: string): SpinneyError {
  return new SpinneyError('file-exists', `${path} already exists.`, 'Choose another name.')
}

export function temporaryBeside(path: string): string {
  return join(dirname(path), `.spinney-${newId()}`)
}

/** Node has no rename that refuses to replace, so the look and the rename follow each other at once. */
function renameToFree(from: string, to: string): void {
  if (isTaken(to)) throw alreadyExists(basename(to))
  renameSync(from, to)
}

/** Differs once anything in it has been written, added or removed. Links are not followed. */
async function fingerprint(path: string): Promise<string> {
  const stats = await lstat(path, { bigint: true })
  const parts = [`${path} ${stats.size} ${stats.ctimeNs}`]
  for (const name of stats.isDirectory() ? await readdir(path) : [])
    parts.push(await fingerprint(join(path, name)))
  return parts.join('\n')
}

async function remove(path: string): Promise<void> {
  if (!isTaken(path)) return
  await ((await lstat(path)).isDirectory() ? deleteFolder(path) : rm(path))
}

async function moveByCopying(from: string, to: string): Promise<void> {
  const copy = temporaryBeside(to)
  try {
    const before = await fingerprint(from)
    await cp(from, copy, { recursive: true, verbatimSymlinks: true, preserveTimestamps: true })
    if (before !== (await fingerprint(from)))
      throw new SpinneyError(
        'file-changed',
        `${basename(from)} changed while it was being moved, so it stays where it is.`,
        'Stop what is writing there, then try again.',
      )
    renameToFree(copy, to)
  } finally {
    await remove(copy)
  }
  await remove(from)
}

export async function moveWhole(from: string, to: string): Promise<void> {
  try {
    renameToFree(from, to)
  } catch (error) {
    if (!hasCode(error, 'EXDEV')) throw error
    await moveByCopying(from, to)
  }
}
