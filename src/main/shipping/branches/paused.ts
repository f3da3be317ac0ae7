// A merge, rebase, cherry-pick or revert that has stopped part of the way.
import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { SpinneyError } from '../../../shared/errors.ts'
import type { PausedOperation } from '../../../shared/methods/review.ts'
import type { Held } from '../../checkouts/worktrees/index.ts'
import { gitDirOf, operationInProgress, readRebaseState, type Git } from '../../platform/git/index.ts'

export const rebaseState = (checkout: string, name: string): string[] =>
  readRebaseState(gitDirOf(checkout), name)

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
