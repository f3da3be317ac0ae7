// Finds the work in a worktree that exists nowhere else, to name it before it goes. The trash keeps the folder whole,
// so what is missed here still comes back. A check that fails throws, and so blocks the deletion.
import { existsSync, lstatSync, readdirSync, readlinkSync } from 'node:fs'
import { join } from 'node:path'
import type { Finding } from '../../../shared/methods/cleanup.ts'
import type { Worktree } from '../../../shared/methods/worktrees.ts'
import { count, listSome } from '../../../shared/text.ts'
import { surveyIgnored } from '../../checkouts/ignored/index.ts'
import {
  gitDirOf,
  GITLINK,
  operationInProgress,
  readIndex,
  readStatus,
  type Git,
  type IndexEntry,
} from '../../platform/git/index.ts'
import { isInside, isTaken, onDisk } from '../../platform/system/index.ts'

export interface Inspection {
  findings: Finding[]
  /** Ignored folders that can be made again, and hold no repository with work of its own. */
  disposable: string[]
}

/** Edits that `git status` was told not to look for. */
async function hiddenEdits(git: Git, checkout: string, index: IndexEntry[]): Promise<string[]> {
  const hidden = index.filter(
    ({ tag, mode, path }) => /[a-zS]/.test(tag) && mode !== GITLINK && isTaken(join(checkout, path)),
  )
  const edited = await Promise.all(
    hidden.map(async ({ object, path }) => {
      const file = onDisk(checkout, path)
      const stats = lstatSync(file)
      if (stats.isSymbolicLink())
        return (await git.text(checkout, ['cat-file', 'blob', object])) !== readlinkSync(file)
      // A name that is not UTF-8 cannot be an argument.
      if (!stats.isFile() || !path.isWellFormed()) return true
      return (await git.text(checkout, ['hash-object', '--', path])) !== object
    }),
  )
  return hidden.filter((_entry, position) => edited[position]).map(({ path }) => path)
}

async function hasUnpushedCommits(git: Git, gitDir: string): Promise<boolean> {
  // A submodule's config may name a work tree that is gone.
  const args = ['rev-list', '-1', '--all', '--reflog', '--not', '--remotes']
  return (await git.text(gitDir, args, { env: { GIT_DIR: gitDir, GIT_WORK_TREE: gitDir } })) !== ''
}

/** The repositories of submodules, at any depth, checked out or not. */
function submoduleRepositories(folder: string): string[] {
  if (!existsSync(folder)) return []
  if (existsSync(join(folder, 'HEAD'))) return [folder, ...submoduleRepositories(join(folder, 'modules'))]
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) =>
    entry.isDirectory() ? submoduleRepositories(join(folder, entry.name)) : [],
  )
}

const isLinkedWorktree = (checkout: string): boolean => existsSync(join(gitDirOf(checkout), 'commondir'))

async function holdsWork(git: Git, checkout: string): Promise<boolean> {
  return (await readStatus(git, checkout)).length > 0 || hasUnpushedCommits(git, gitDirOf(checkout))
}

/** Its own repositories, which someone works in, and what can be made again. */
async function readIgnored(
  git: Git,
  checkout: string,
  listed: string[],
): Promise<{ nested: string[]; disposable: string[] }> {
  const { disposable, repositories } = await surveyIgnored(git, checkout, listed)
  const own: typeof repositories = []
  for (const found of repositories) {
    const path = join(checkout, found.path)
    // A package manager's untouched clone is a dependency like any other. One that cannot be read is kept.
    if (!found.within || isLinkedWorktree(path) || (await holdsWork(git, path).catch(() => true)))
      own.push(found)
  }
  return {
    nested: own.map(({ path }) => path),
    disposable: disposable.filter((path) => !own.some(({ within }) => within === path)),
  }
}

export async function detachedCommits(
  git: Git,
  commonDir: string,
  { branch, head }: Worktree,
): Promise<Finding[]> {
  if (branch !== null || head === null) return []
  const commits = Number(
    await git.text(commonDir, ['rev-list', '--count', head, '--not', '--branches', '--remotes', '--tags']),
  )
  return commits > 0
    ? [{ kind: 'detached', text: `${count(commits, 'commit')} on no branch`, savable: true }]
    : []
}

export async function inspect(
  git: Git,
  commonDir: string,
  worktree: Worktree,
  listed: string[],
): Promise<Inspection> {
  const { path: checkout } = worktree
  const [status, index, ignored, operation, findings] = await Promise.all([
    readStatus(git, checkout),
    readIndex(git, checkout),
    readIgnored(git, checkout, listed),
    operationInProgress(git, checkout),
    detachedCommits(git, commonDir, worktree),
  ])
  const report = (
    kind: Finding['kind'],
    noun: [string, string?],
    names: string[],
    savable: boolean = true,
  ): void => {
    if (names.length > 0)
      findings.push({ kind, text: `${count(names.length, ...noun)}: ${listSome(names)}`, savable })
  }

  const uncommitted = status.map(({ path }) => path).filter((path) => !path.endsWith('/'))
  const hidden = await hiddenEdits(git, checkout, index)
  report('uncommitted', ['uncommitted file'], uncommitted)
  report('hidden-edits', ['edit hidden from Git', 'edits hidden from Git'], hidden)
  if (operation) findings.push({ kind: 'operation', text: `A ${operation} in progress`, savable: true })

  const ownGitDir = gitDirOf(checkout)
  const gitlinks = index
    .filter(({ mode }) => mode === GITLINK)
    .map(({ path }) => path)
    .filter((path) => existsSync(join(checkout, path, '.git')))
  const submodules = gitlinks.filter((path) => isInside(ownGitDir, gitDirOf(join(checkout, path))))
  const nested = [
    ...status.flatMap(({ path }) => (path.endsWith('/') ? [path.slice(0, -1)] : [])),
    ...gitlinks.filter((path) => !submodules.includes(path)),
    ...ignored.nested,
  ]
  const disposable = [...ignored.disposable]
  for (const submodule of submodules) {
    const inside = await readIgnored(git, join(checkout, submodule), listed)
    nested.push(...inside.nested.map((path) => `${submodule}/${path}`))
    disposable.push(...inside.disposable.map((path) => `${submodule}/${path}`))
  }
  // Another worktree is registered at its path, and would stop working in the trash.
  const worktrees = nested.filter((path) => isLinkedWorktree(join(checkout, path)))
  report('nested', ['worktree inside it', 'worktrees inside it'], worktrees, false)
  report(
    'nested',
    ['nested repository', 'nested repositories'],
    nested.filter((path) => !worktrees.includes(path)),
  )

  const modules = join(ownGitDir, 'modules')
  const unpushed: string[] = []
  for (const gitDir of submoduleRepositories(modules))
    if (await hasUnpushedCommits(git, gitDir)) unpushed.push(gitDir.slice(modules.length + 1))
  report('submodule', ['submodule with unpushed commits', 'submodules with unpushed commits'], unpushed)
  return { findings, disposable }
}
