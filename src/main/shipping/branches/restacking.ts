// Puts one checkout's branch on its base with its own commits only.
import { SpinneyError } from '../../../shared/errors.ts'
import { listSome } from '../../../shared/text.ts'
import { branchOf, type Held } from '../../checkouts/worktrees/index.ts'
import { commitTree, mergeOver, refuseOverwritingByMerge, type Base } from '../../platform/git/index.ts'
import { drive } from './drive.ts'
import { hasWorkInMerges, moveOwnCommits, replayCommand } from './own-commits.ts'

type Onto = Pick<Base, 'name' | 'tip'>

/** For a branch whose merges hold work: one more merge, which takes out what it was built on. False on a conflict. */
async function mergeInstead({ git, worktree }: Held, below: string[], { name, tip }: Onto): Promise<boolean> {
  const { path } = worktree
  const start = await git.text(path, ['rev-list', '-1', '--topo-order', ...below, '--'])
  const { clean, tree } = await mergeOver(git, path, start, ['HEAD^{tree}', `${tip}^{tree}`])
  if (!clean) return false
  const merge = await commitTree(git, path, tree, ['HEAD', tip], `Merge ${name} into ${branchOf(worktree)}`)
  await refuseOverwritingByMerge(git, path, merge)
  await drive(git, ['merge', '--quiet', '--ff-only', '--no-autostash', merge])
  return true
}

/** At a conflict, `pause` leaves a rebase paused there, and `refuse` changes nothing. Either fails with `merge-conflict`. */
export async function restack(
  held: Held,
  below: string[],
  onto: Onto,
  atConflict: 'pause' | 'refuse',
): Promise<void> {
  const { git, worktree } = held
  const keepsMerges = await hasWorkInMerges(git, worktree.path, [...below, onto.tip])
  if (keepsMerges && (await mergeInstead(held, below, onto))) return
  if (atConflict === 'pause' && !keepsMerges) return drive(git, await replayCommand(git, below, onto.tip))
  if (!keepsMerges && (await moveOwnCommits(git, below, [onto.tip]))) return
  const built = listSome(below.map((commit) => commit.slice(0, 7)))
  throw new SpinneyError(
    'merge-conflict',
    `The own commits of ${worktree.branch} conflict with ${onto.name}, so it has not moved there.`,
    keepsMerges
      ? `It was built on ${built}, and its merges hold work that a rebase would lose. Run \`git merge ${onto.tip.slice(0, 7)}\` there.`
      : 'Update the worktree, and resolve the conflicts there.',
  )
}
