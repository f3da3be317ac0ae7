// What lets the host tell that a request is about the changes that the window showed.
import { createHash } from 'node:crypto'
import { lstat } from 'node:fs/promises'
import { join } from 'node:path'
import { SpinneyError } from '../../../shared/errors.ts'
import { isTaken, onDisk, type Environment } from '../system/index.ts'
import { resolveCommit } from './refs.ts'
import type { Git } from './runner.ts'
import { stagedChanges } from './staged-changes.ts'
import { hasStaged, type StatusEntry } from './status.ts'

/** Changes when the file does, and costs no read of it. */
export async function stampOf(git: Git, checkout: string, path: string): Promise<string> {
  const stats = await lstat(onDisk(checkout, path)).catch(() => null)
  if (!stats) return 'gone'
  if (!stats.isDirectory()) return [stats.ino, stats.mode, stats.size, stats.mtimeMs].join()
  const folder = join(checkout, path)
  const isRepository = isTaken(join(folder, '.git'))
  return (isRepository && (await resolveCommit(git, folder, 'HEAD').catch(() => null))) || 'folder'
}

export function digestOf(facts: unknown): string {
  return createHash('sha256').update(JSON.stringify(facts)).digest('hex')
}

/** Stands for HEAD, all that is staged, and these paths as they are on disk. */
export async function changeDigest(
  git: Git,
  checkout: string,
  fromDisk: string[],
  env?: Environment,
): Promise<string> {
  const facts = await Promise.all([
    git.text(checkout, ['rev-parse', 'HEAD']),
    stagedChanges(git, checkout, 'HEAD', env),
    Promise.all(fromDisk.map((path) => stampOf(git, checkout, path))),
  ])
  return digestOf([fromDisk, facts])
}

/** Stands for what a commit would take: what is staged, or everything if nothing is. */
export function commitDigest(
  git: Git,
  checkout: string,
  status: StatusEntry[],
  env?: Environment,
): Promise<string> {
  return changeDigest(git, checkout, hasStaged(status) ? [] : status.map(({ path }) => path), env)
}

export function changedSinceShown(): SpinneyError {
  return new SpinneyError(
    'changed-since-shown',
    'The changes are no longer those that were shown, so nothing was done.',
    'Look at them again, then try again.',
  )
}
