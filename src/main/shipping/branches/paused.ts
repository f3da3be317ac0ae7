// A merge, rebase, cherry-pick or revert that has stopped part of the way.
import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { SpinneyError } from '../../../shared/errors.ts'
import type { PausedOperation } from '../../../shared/methods/review.ts'
import type { Held } from '../../checkouts/worktrees/index.ts'
import {
  changedPaths,
  gitDirOf,
  occupiedPaths,
  operationInProgress,
  readStatus,
  type Git,
  type Operation,
} from '../../platform/git/index.ts'
import { isTaken, keepCopies } from '../../platform/system/index.ts'

/** Git has no command that prints these. They are files however the repository stores its refs. */
export function rebaseState(checkout: string, name: string): string[] {
  const file = ['rebase-merge', 'rebase-apply']
    .map((folder) => join(gitDirOf(checkout), folder, name))
    .find((path) => existsSync(path))
  return file ? readFileSync(file, 'utf8').split('\n').filter(Boolean) : []
}

/** Each paused operation leaves one of these, so that a checkout with none costs no Git. */
const TRACES = ['MERGE_HEAD', 'MERGE_MSG', 'rebase-merge', 'rebase-apply', 'sequencer']

export async function pausedOperation(git: Git, checkout: string): Promise<PausedOperation | null> {
  const gitDir = gitDirOf(checkout)
  if (!TRACES.some((name) => existsSync(join(gitDir, name)))) return null
  const operation = await operationInProgress(git, checkout)
  // Between two steps of a series, only its list says that they are reverts.
  const list = join(gitDir, 'sequencer', 'todo')
  if (operation === 'cherry-pick' && existsSync(list) && readFileSync(list, 'utf8').startsWith('revert '))
    return 'revert'
  return operation === 'bisect' ? null : operation
}

/** For steps that would get round the rules of Continue, or leave incoming files out. */
export async function refusePaused({ worktree, git }: Held): Promise<void> {
  const operation = await pausedOperation(git, worktree.path)
  if (!operation) return
  throw new SpinneyError(
    'operation-in-progress',
    `A ${operation} is paused in ${worktree.title}.`,
    'Resolve its conflicts and continue it, or abort it.',
  )
}

export async function pausedIn({ worktree, git }: Held): Promise<PausedOperation> {
  const operation = await pausedOperation(git, worktree.path)
  if (operation) return operation
  throw new SpinneyError(
    'no-operation',
    `No merge or rebase is paused in ${worktree.title}.`,
    'There is nothing to go on with.',
  )
}

/** Where the branch was before its paused rebase. */
export function startOfRebase(checkout: string): string {
  return rebaseState(checkout, 'orig-head')[0] ?? 'ORIG_HEAD'
}

/** Git ticks a commit off before it picks it. If it is killed in between, going on would leave that commit out. */
export function refuseCutShort({ worktree: { path, title } }: Held): void {
  const last = rebaseState(path, 'done').at(-1) ?? ''
  const stoppedThere = rebaseState(path, 'stopped-sha').length > 0
  const comesAgain = rebaseState(path, 'git-rebase-todo')[0] === last
  if (!/^p(ick)? /.test(last) || stoppedThere || comesAgain) return
  throw new SpinneyError(
    'rebase-cut-short',
    `The rebase in ${title} was cut short in the middle of a commit, so going on could leave that commit out.`,
    'Give it up (`spinney update <wt> --abort`), which brings every commit back, then update again.',
  )
}

/** Keeps the files that giving up an operation would replace, and returns their folder; null if there are none. */
export async function keepBeforeAbort(
  home: string,
  { worktree, git }: Held,
  operation: Operation,
): Promise<string | null> {
  const { path } = worktree
  const changed = (await readStatus(git, path)).filter(({ status }) => status !== 'untracked')
  const comingBack = operation === 'rebase' ? await changedPaths(git, path, 'HEAD', startOfRebase(path)) : []
  const deleted = changed
    .filter(({ status }) => status === 'deleted')
    .map((entry) => ({ ...entry, kind: 'A' }))
  const paths = [...changed.map((entry) => entry.path), ...occupiedPaths(path, [...comingBack, ...deleted])]
  const isFile = (each: string): boolean => isTaken(join(path, each)) && !isTaken(join(path, each, '.git'))
  return keepCopies(home, worktree, [...new Set(paths)].filter(isFile))
}
