// A merge or rebase that has stopped part of the way.
import { SpinneyError } from '../../../shared/errors.ts'
import type { Held } from '../../checkouts/worktrees/index.ts'
import { gitDirOf, operationInProgress, readRebaseState, type Operation } from '../../platform/git/index.ts'

const rebaseState = (checkout: string, name: string): string[] => readRebaseState(gitDirOf(checkout), name)

export async function pausedIn({ worktree, git }: Held): Promise<Operation> {
  const operation = await operationInProgress(git, worktree.path)
  if (operation && operation !== 'bisect') return operation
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
