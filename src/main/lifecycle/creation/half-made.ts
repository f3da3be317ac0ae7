// A worktree whose making failed is taken back only if that loses nothing. After a crash it may have stood for
// hours, and someone may have worked there.
import { existsSync, readdirSync } from 'node:fs'
import { join } from 'node:path'
import type { Worktree } from '../../../shared/methods/worktrees.ts'
import {
  gitDirOf,
  GITLINK,
  isClutter,
  readIndex,
  resolveCommit,
  unwatchedPaths,
  withIndexCopy,
  type Git,
  type HeldGit,
} from '../../platform/git/index.ts'

/** Git writes the index after the last file. */
const hasIndex = (path: string): boolean => existsSync(join(gitDirOf(path), 'index'))

function holdsFiles(git: Git, path: string): Promise<boolean> {
  return withIndexCopy(path, async (env) => {
    if (!hasIndex(path)) await git.run(path, ['read-tree', 'HEAD'], { env })
    const all = ['--ignored=matching', '--untracked-files=all', '--ignore-submodules=none', '--no-renames']
    const entries = await git.fields(path, ['status', '--porcelain', '-z', ...all], { env })
    if (
      entries.some((entry) => !entry.startsWith(' D ') && !isClutter(entry.slice(3))) ||
      (await unwatchedPaths(git, path)).length > 0
    )
      return true
    // Git shows nothing in the folder of a submodule that is not checked out, and no ignored file in one that is.
    for (const submodule of (await readIndex(git, path, { env })).filter(({ mode }) => mode === GITLINK)) {
      const folder = join(path, submodule.path)
      if (!existsSync(folder) || readdirSync(folder).length === 0) continue
      if (!existsSync(join(folder, '.git')) || (await holdsFiles(git, folder))) return true
      // Its repository goes with the worktree's.
      if (await git.text(folder, ['rev-list', '-1', '--branches', '--reflog', '--not', '--remotes', 'HEAD']))
        return true
    }
    return false
  })
}

/** Whether it holds a commit, or a file of any kind, that its checkout would not have put there. */
export async function holdsWork(git: Git, { path }: Worktree, startedAt: string | null): Promise<boolean> {
  if (!existsSync(join(path, '.git'))) return false
  const head = await resolveCommit(git, path, 'HEAD')
  if (startedAt && head !== startedAt) return true
  // A commit that was left behind is held by this reflog alone.
  const visited = head ? await git.text(path, ['rev-list', '--walk-reflogs', 'HEAD', '--']) : ''
  if (visited.split('\n').some((commit) => commit && commit !== head)) return true
  return holdsFiles(git, path)
}

/** Writes the files that an interrupted checkout has not got to, and leaves alone any that is there. */
export async function fillGaps(git: HeldGit): Promise<void> {
  if (hasIndex(git.checkout)) return
  await git.run(git.checkout, ['read-tree', 'HEAD'])
  await git.run(git.checkout, ['checkout-index', '--all', '--quiet', '--index'], { slow: true, expect: [1] })
}
