// Finds all in a worktree that exists nowhere else. `git worktree remove` is no such check: unforced, it destroys
// most of what is looked for here. A check that fails throws, and so blocks the deletion.
import { existsSync, lstatSync, readdirSync, readlinkSync } from 'node:fs'
import { join } from 'node:path'
import type { Finding } from '../../../shared/methods/cleanup.ts'
import type { Worktree } from '../../../shared/methods/worktrees.ts'
import { count, formatBytes, listSome } from '../../../shared/text.ts'
import type { Foundations } from '../../platform/foundations.ts'
import { gitDirOf, operationInProgress, readStatus, type Git } from '../../platform/git/index.ts'
import { isInside, isTaken } from '../../platform/system/index.ts'
import { ignoredWork } from './ignored-files.ts'

/** Up to this much, ignored files are kept without asking. */
const IGNORED_WITHOUT_ASKING_BYTES = 50_000_000
const GITLINK = '160000'

export interface Inspection {
  findings: Finding[]
  /** What to keep: uncommitted work, and ignored files. */
  files: string[]
  ignored: string[]
  /** Tracked files that are gone from the disk. */
  deleted: string[]
  /** The submodules' own repositories hold work, so they are kept too. */
  keepsSubmodules: boolean
}

interface IndexEntry {
  /** Lower case: assume-unchanged. `S`: skip-worktree. */
  tag: string
  mode: string
  object: string
  path: string
}

async function readIndex(git: Git, checkout: string): Promise<IndexEntry[]> {
  return (await git.fields(checkout, ['ls-files', '-z', '-v', '--stage'])).map((field) => {
    const [, tag = '', mode = '', object = '', path = ''] = /^(\S) (\d+) (\w+) \d\t(.*)$/s.exec(field) ?? []
    return { tag, mode, object, path }
  })
}

/** Edits that `git status` was told not to look for. */
async function hiddenEdits(git: Git, checkout: string, index: IndexEntry[]): Promise<string[]> {
  const hidden = index.filter(
    ({ tag, mode, path }) => /[a-zS]/.test(tag) && mode !== GITLINK && isTaken(join(checkout, path)),
  )
  const edited = await Promise.all(
    hidden.map(async ({ object, path }) => {
      const file = join(checkout, path)
      const stats = lstatSync(file)
      if (stats.isSymbolicLink())
        return (await git.text(checkout, ['cat-file', 'blob', object])) !== readlinkSync(file)
      return !stats.isFile() || (await git.text(checkout, ['hash-object', '--', path])) !== object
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

async function holdsWork(git: Git, checkout: string): Promise<boolean> {
  return (await readStatus(git, checkout)).length > 0 || hasUnpushedCommits(git, gitDirOf(checkout))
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
  deps: Pick<Foundations, 'git' | 'store'>,
  commonDir: string,
  worktree: Worktree,
  disposable: string[],
): Promise<Inspection> {
  const { git } = deps
  const { path: checkout } = worktree
  const [status, index, ignored, findings] = await Promise.all([
    readStatus(git, checkout),
    readIndex(git, checkout),
    ignoredWork(deps, worktree, disposable),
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
  const operation = operationInProgress(checkout)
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
  ]
  for (const { path, inDisposable } of ignored.repositories) {
    // A package manager's untouched clone is a dependency like any other. One that cannot be read is kept.
    const linked = existsSync(join(gitDirOf(join(checkout, path)), 'commondir'))
    if (!inDisposable || linked || (await holdsWork(git, join(checkout, path)).catch(() => true)))
      nested.push(path)
  }
  // Another worktree is registered at its path, so a copy in the trash would not keep it.
  const worktrees = nested.filter((path) => existsSync(join(gitDirOf(join(checkout, path)), 'commondir')))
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
  const keepsSubmodules = unpushed.length > 0 || submodules.some((path) => uncommitted.includes(path))
  for (const path of keepsSubmodules ? [] : submodules) {
    const inside = await ignoredWork(deps, { ...worktree, id: '', path: join(checkout, path) }, disposable)
    ignored.paths.push(
      ...[
        ...inside.paths,
        ...inside.repositories.filter(({ inDisposable }) => !inDisposable).map((found) => found.path),
      ].map((file) => `${path}/${file}`),
    )
    ignored.bytes += inside.bytes
  }
  if (ignored.bytes > IGNORED_WITHOUT_ASKING_BYTES) {
    findings.push({
      kind: 'ignored',
      text: `${formatBytes(ignored.bytes)} of ignored files: ${listSome(ignored.paths)}`,
      savable: true,
    })
  }

  const isThere = (path: string): boolean => isTaken(join(checkout, path))
  return {
    findings,
    files: [
      ...new Set([
        ...uncommitted.filter(isThere),
        ...hidden,
        ...nested,
        ...(keepsSubmodules ? submodules : []),
      ]),
    ],
    ignored: ignored.paths,
    deleted: uncommitted.filter((path) => !isThere(path)),
    keepsSubmodules,
  }
}
