import { existsSync } from 'node:fs'
import { chmod, lstat, mkdir, rename, rm, symlink } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { ignoredAmong, type Git } from '../../platform/git/index.ts'
import { isTaken } from '../../platform/system/index.ts'
import { holdsDependencies } from './lockfiles.ts'
import type { Selected } from './selection.ts'

export interface Placement {
  git: Git
  source: string
  staged: string
  worktree: string
  selected: Selected[]
  /** Stages a folder after all, when it cannot be linked. */
  copyInstead: (path: string) => Promise<void>
}

const OWNER_WRITES = 0o200

async function move(from: string, to: string): Promise<void> {
  const stats = await lstat(from)
  // Moving a folder writes to it.
  const locked = stats.isDirectory() && !(stats.mode & OWNER_WRITES)
  if (locked) await chmod(from, stats.mode | OWNER_WRITES)
  await rename(from, to)
  if (locked) await chmod(to, stats.mode)
}

/** Puts staged things into the checked-out worktree: only what it ignores, and never over anything. */
export async function placeAll(placement: Placement): Promise<{ placed: Selected[]; warnings: string[] }> {
  const { git, source, staged, worktree, selected } = placement
  // Git takes a path that is not there for a file, unless it ends in a slash.
  const forms = selected.flatMap(({ path, isFolder }) => (isFolder ? [path, `${path}/`] : [path]))
  const ignored = new Set(await ignoredAmong(git, worktree, forms))
  const placed: Selected[] = []
  const warnings: string[] = []
  for (const one of selected) {
    const { path, isFolder } = one
    const target = join(worktree, path)
    const link = one.link && ignored.has(path)
    if (link && placed.some((outer) => !outer.link && path.startsWith(`${outer.path}/`)))
      await rm(target, { recursive: true, force: true })
    if (isTaken(target)) continue
    if (!ignored.has(path) && !(isFolder && ignored.has(`${path}/`))) {
      warnings.push(`${path} was not copied: this branch does not ignore it.`)
      continue
    }
    if (one.link && !link) {
      warnings.push(`${path} was copied, not linked: the rule that ignores it covers only a folder.`)
      await placement.copyInstead(path)
    }
    if (!link && !isTaken(join(staged, path))) continue
    await mkdir(dirname(target), { recursive: true })
    if (link) await symlink(join(source, path), target, isFolder ? 'junction' : 'file')
    else await move(join(staged, path), target)
    placed.push({ ...one, link })
  }
  for (const { path, link } of placed) {
    if (link && holdsDependencies(path))
      warnings.push(
        `${path} is linked, so this worktree runs the main checkout’s packages, and an install here changes them there. Copy it instead.`,
      )
    if (!existsSync(join(worktree, path)))
      warnings.push(`${path} is a link that leads nowhere from the worktree. Include it with "link": true.`)
  }
  return { placed, warnings }
}
