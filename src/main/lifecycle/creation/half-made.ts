// A worktree whose making failed is taken back only if that loses nothing. After a crash it may have stood for
// hours, and someone may have worked there.
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import type { Worktree } from '../../../shared/methods/worktrees.ts'
import { gitDirOf, resolveCommit, withIndexCopy, type Git, type HeldGit } from '../../platform/git/index.ts'

/** Git writes the index after the last file. */
const hasIndex = (path: string): boolean => existsSync(join(gitDirOf(path), 'index'))

/** Whether it holds a commit, or a file of any kind, that its checkout would not have put there. */
export async function holdsWork(git: Git, { path }: Worktree, startedAt: string | null): Promise<boolean> {
  if (!existsSync(join(path, '.git'))) return false
  if (startedAt && (await resolveCommit(git, path, 'HEAD')) !== startedAt) return true
  return withIndexCopy(path, async (env) => {
    if (!hasIndex(path)) await git.run(path, ['read-tree', 'HEAD'], { env })
    const all = ['--ignored=matching', '--untracked-files=all', '--ignore-submodules=none', '--no-renames']
    const entries = await git.fields(path, ['status', '--porcelain', '-z', ...all], { env })
    return entries.some((entry) => !entry.startsWith(' D '))
  })
}

/** Writes the files that an interrupted checkout has not got to, and leaves alone any that is there. */
export async function fillGaps(git: HeldGit): Promise<void> {
  if (hasIndex(git.checkout)) return
  await git.run(git.checkout, ['read-tree', 'HEAD'])
  await git.run(git.checkout, ['checkout-index', '--all', '--quiet', '--index'], { slow: true, expect: [1] })
}
