// Making and renaming files and folders. Nothing here replaces what is there.
import { lstatSync, mkdirSync, readdirSync, renameSync } from 'node:fs'
import { rm, writeFile } from 'node:fs/promises'
import { basename, dirname } from 'node:path'
import { hasCode, SpinneyError } from '../../../shared/errors.ts'
import type { Worktree } from '../../../shared/methods/worktrees.ts'
import { isInside, isTaken, realPath } from '../../platform/system/index.ts'
import { entryInside } from './inside.ts'
import { alreadyExists, moveWhole } from './move.ts'

export function noSuchFile(path: string): SpinneyError {
  return new SpinneyError('file-not-found', `There is no file ${path}.`, 'It may have been moved or deleted.')
}

/** Where a new entry goes, with the folders above it made. */
export function freePlace(checkout: string, path: string): string {
  const place = entryInside(checkout, path)
  if (isTaken(place)) throw alreadyExists(path)
  try {
    mkdirSync(dirname(place), { recursive: true })
    // This fails for a name that the file system cannot hold.
    lstatSync(place, { throwIfNoEntry: false })
  } catch (error) {
    if (hasCode(error, 'ENAMETOOLONG'))
      throw new SpinneyError('bad-path', 'That name is too long.', 'Choose a shorter one.')
    if (hasCode(error, 'EEXIST', 'ENOTDIR'))
      throw new SpinneyError('bad-path', `${dirname(path)} is not a folder.`, 'Choose another path.')
    throw error
  }
  return place
}

export async function createFile(checkout: string, path: string, text: string): Promise<void> {
  const file = freePlace(checkout, path)
  try {
    await writeFile(file, text, { flag: 'wx', flush: true })
  } catch (error) {
    if (hasCode(error, 'EEXIST')) throw alreadyExists(path)
    if (hasCode(error, 'ENOSPC', 'EDQUOT')) await rm(file, { force: true })
    throw error
  }
}

export function createFolder(checkout: string, path: string): void {
  mkdirSync(freePlace(checkout, path))
}

/** An entry that may be renamed or deleted: Git would lose a worktree that moved with it. */
export function movableEntry(worktree: Worktree, ofProject: Worktree[], path: string): string {
  const entry = entryInside(worktree.path, path)
  if (!isTaken(entry)) throw noSuchFile(path)
  const nested = ofProject.find((other) => !other.missing && isInside(entry, realPath(other.path)))
  if (nested)
    throw new SpinneyError(
      'holds-worktree',
      `${path} holds the worktree ${nested.title}.`,
      'Delete that worktree first.',
    )
  return entry
}

/** A file system that ignores case finds the entry itself under its new name, but does not list that name. */
function changesOnlyCase(entry: string, target: string): boolean {
  return (
    dirname(entry) === dirname(target) &&
    entry.toLowerCase() === target.toLowerCase() &&
    !readdirSync(dirname(target)).includes(basename(target))
  )
}

export async function renameEntry(checkout: string, entry: string, to: string): Promise<void> {
  const target = entryInside(checkout, to)
  if (target === entry) return
  if (changesOnlyCase(entry, target)) return renameSync(entry, target)
  if (isInside(entry, target))
    throw new SpinneyError('bad-path', `${basename(entry)} cannot move into itself.`, 'Choose another path.')
  await moveWhole(entry, freePlace(checkout, to))
}
