import { existsSync, mkdirSync, symlinkSync, writeFileSync } from 'node:fs'
import { rm } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { SpinneyError } from '../../../shared/errors.ts'
import type { Project } from '../../../shared/methods/projects.ts'
import type { Worktree } from '../../../shared/methods/worktrees.ts'
import { listSome } from '../../../shared/text.ts'
import { isUntrustedFork } from '../../checkouts/worktrees/index.ts'
import {
  gitDirOf,
  GITLINK,
  gitMessage,
  mergeOver,
  readIndex,
  readStatus,
  snapshotTree,
  type Git,
  type HeldGit,
} from '../../platform/git/index.ts'
import { isInside } from '../../platform/system/index.ts'

/** Registers the worktree, with no files yet, so that the slow part can run outside the write queue. */
export async function addEmptyWorktree(
  git: Git,
  project: Project,
  path: string,
  branchOrCommit: string,
): Promise<void> {
  const parent = dirname(path)
  // A new folder of worktrees inside the repository must not show up as untracked there.
  if (mkdirSync(parent, { recursive: true }) && isInside(project.path, parent))
    writeFileSync(join(parent, '.gitignore'), '*\n')
  await git.run(
    project.commonDir,
    ['worktree', 'add', '--quiet', '--no-checkout', '--', path, branchOrCommit],
    {
      slow: true,
    },
  )
}

/** The tree of `start` with the main checkout's uncommitted changes on top. The main checkout is only read. */
export async function withMainChanges(git: Git, project: Project, start: string): Promise<string> {
  const [head, changed] = await Promise.all([
    git.text(project.path, ['rev-parse', 'HEAD']),
    snapshotTree(git, project.path),
  ])
  const merged = await mergeOver(git, project.path, head, [`${start}^{tree}`, changed])
  if (merged.clean) return merged.tree
  throw new SpinneyError(
    'carry-conflict',
    `The main checkout’s changes to ${listSome(merged.conflicts)} do not apply where this branch starts.`,
    'Start from the main checkout’s own branch, or leave the changes behind.',
  )
}

/** git-crypt looks for its keys in each checkout's own Git folder. A link leaves one copy of them, for `lock` to remove. */
function shareEncryptionKeys({ commonDir }: Project, worktree: Worktree): void {
  if (!existsSync(join(commonDir, 'git-crypt', 'keys'))) return
  if (isUntrustedFork(worktree))
    throw new SpinneyError(
      'fork-not-trusted',
      'This repository is unlocked with git-crypt, so a fork’s worktree would hold its secrets in the clear.',
      'Read the pull request on the forge, then trust the fork (--trust-fork).',
    )
  symlinkSync(join(commonDir, 'git-crypt'), join(gitDirOf(worktree.path), 'git-crypt'), 'junction')
}

interface CheckoutJob {
  project: Project
  worktree: Worktree
  commit: string
  /** What the files should be, if not the commit's own tree. */
  tree: string | null
  signal: AbortSignal
}

export async function checkOutFiles(
  git: HeldGit,
  { project, worktree, commit, tree, signal }: CheckoutJob,
): Promise<void> {
  const { path } = worktree
  shareEncryptionKeys(project, worktree)
  const options = { signal, slow: true }
  await git.run(path, ['read-tree', '--reset', '-u', '--no-recurse-submodules', tree ?? commit], options)
  if (tree) await git.run(path, ['read-tree', '--reset', commit], options)
}

/** The unchanged files that a filter such as Git LFS would have written. In an untrusted checkout none has run. */
export async function unfilteredFiles(git: HeldGit): Promise<string[]> {
  const changed = new Set((await readStatus(git, git.checkout)).map(({ path }) => path))
  const filtered = await git.fields(git.checkout, [
    'ls-files',
    '-z',
    '--stage',
    '--',
    '.',
    ':(exclude,attr:!filter)',
  ])
  return filtered
    .flatMap((entry) => /^100\d+ \S+ 0\t(.*)$/s.exec(entry)?.[1] ?? [])
    .filter((path) => !changed.has(path))
}

/** Writes these files afresh, now through their filters. Returns warnings. */
export async function applyFilters(git: HeldGit, paths: string[]): Promise<string[]> {
  if (paths.length === 0) return []
  // Git leaves alone a file that looks up to date.
  for (const path of paths) await rm(join(git.checkout, path), { force: true })
  const input = paths.map((path) => `${path}\0`).join('')
  const args = ['checkout-index', '--index', '-z', '--stdin']
  const result = await git.run(git.checkout, args, { input, slow: true, expect: 'any' })
  return result.code === 0 ? [] : [`A filter failed, so some files are missing: ${gitMessage(result)}`]
}

/** The submodules and the hook, which may run the checkout's own code. Returns warnings: a failure spoils nothing. */
export async function completeCheckout(
  git: HeldGit,
  project: Project,
  commit: string,
  signal: AbortSignal,
): Promise<string[]> {
  const path = git.checkout
  const options = { signal, slow: true }
  const warnings: string[] = []
  const attempt = async (what: string, args: string[]): Promise<void> => {
    const result = await git.run(path, args, { ...options, expect: 'any' })
    if (result.code !== 0)
      warnings.push(`${what} failed: ${gitMessage(result) || `exit code ${result.code}`}`)
  }
  if (existsSync(join(path, '.gitmodules'))) {
    // Only this part writes the shared config.
    await git.write(project.commonDir, () =>
      attempt('Registering submodules', ['submodule', '--quiet', 'init']),
    )
    // Only those that are still empty: in the others, someone may be at work on another commit.
    const empty = (await readIndex(git, path))
      .filter((entry) => entry.mode === GITLINK && !existsSync(join(path, entry.path, '.git')))
      .map((entry) => `:(literal)${entry.path}`)
    if (empty.length > 0)
      await attempt('Checking out submodules', [
        'submodule',
        '--quiet',
        'update',
        '--init',
        '--recursive',
        '--',
        ...empty,
      ])
  }
  const nothing = '0'.repeat(commit.length)
  await attempt('The post-checkout hook', [
    'hook',
    'run',
    '--ignore-missing',
    'post-checkout',
    '--',
    nothing,
    commit,
    '1',
  ])
  return warnings
}
