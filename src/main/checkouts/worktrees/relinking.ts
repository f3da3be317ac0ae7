// After its repository has moved, all that points from a worktree to the old place is pointed to the new one.
import { existsSync, lstatSync, readdirSync, readlinkSync, rmSync, statSync, symlinkSync } from 'node:fs'
import { dirname, join, resolve } from 'node:path'
import { checkoutOf, gitDirOf, listIgnored, relinkWorktree, type Git } from '../../platform/git/index.ts'
import { isInside, movedWith } from '../../platform/system/index.ts'
import type { Move } from '../projects/index.ts'

/** Smart Copy's links, and the link to git-crypt's keys. */
function repoint(link: string, { from, to }: Move): void {
  if (!lstatSync(link, { throwIfNoEntry: false })?.isSymbolicLink()) return
  const target = resolve(dirname(link), readlinkSync(link))
  if (existsSync(link) || !isInside(from, target) || !existsSync(movedWith(from, to, target))) return
  const now = movedWith(from, to, target)
  rmSync(link)
  symlinkSync(now, link, statSync(now).isDirectory() ? 'junction' : 'file')
}

/** It can be repeated. */
export async function relinkAll(git: Git, move: Move): Promise<void> {
  const folder = join(move.commonDir, 'worktrees')
  for (const name of existsSync(folder) ? readdirSync(folder) : []) {
    const gitDir = join(folder, name)
    const listed = checkoutOf(gitDir)
    if (!listed) continue
    const path = movedWith(move.from, move.to, listed)
    // One whose own Git folder is still there belongs to another copy of the repository.
    if (!existsSync(join(path, '.git')) || (gitDirOf(path) !== gitDir && existsSync(gitDirOf(path)))) continue
    repoint(join(gitDir, 'git-crypt'), move)
    await relinkWorktree(git, { gitDir, path })
    for (const ignored of await listIgnored(git, path)) repoint(join(path, ignored), move)
  }
}
