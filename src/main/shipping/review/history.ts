import { SpinneyError } from '../../../shared/errors.ts'
import type { LoggedCommit } from '../../../shared/methods/review.ts'
import type { Worktree } from '../../../shared/methods/worktrees.ts'
import type { Worktrees } from '../../checkouts/worktrees/index.ts'
import { isAncestor, readLog, type Git } from '../../platform/git/index.ts'

type Deps = { git: Git; worktrees: Worktrees }

export async function readHistory(
  { git, worktrees }: Deps,
  worktree: Worktree,
  limit: number,
): Promise<LoggedCommit[]> {
  const selection = ['--first-parent', `--max-count=${limit}`]
  const { tip } = await worktrees.baseOf(worktree)
  const [log, own] = await Promise.all([
    readLog(git, worktree.path, [...selection, 'HEAD']),
    git.text(worktree.path, ['rev-list', ...selection, `${tip}..HEAD`, '--']),
  ])
  return log.map((commit) => ({ ...commit, own: own.includes(commit.id) }))
}

/** Others build on the base's commits, so those are never amended. */
export async function refuseAmendingBase({ git, worktrees }: Deps, worktree: Worktree): Promise<void> {
  const base = await worktrees.baseOf(worktree)
  const shared = worktree.branch === base.name ? base.remote?.commit : base.tip
  if (!shared || !(await isAncestor(git, worktree.path, 'HEAD', shared))) return
  throw new SpinneyError(
    'not-own-commit',
    `The last commit is shared: it is part of ${base.name}.`,
    'Make a new commit instead.',
  )
}
