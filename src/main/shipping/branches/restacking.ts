// Puts one checkout's branch on its base with its own commits only.
import { SpinneyError } from '../../../shared/errors.ts'
import { branchOf, type Held } from '../../checkouts/worktrees/index.ts'
import { commitTree, mergeTrees, refuseOverwritingByMerge, type Base } from '../../platform/git/index.ts'
import { drive, MERGE } from './drive.ts'
import { hasWorkInMerges, moveOwnCommits, replayCommand } from './own-commits.ts'
import { standInFor } from './stand-ins.ts'

type Onto = Pick<Base, 'name' | 'tip'>
type AtConflict = 'pause' | 'refuse'

/** Each of these returns false if it refused. */
async function byMerge(
  { git, worktree }: Held,
  below: string[],
  onto: Onto,
  atConflict: AtConflict,
): Promise<boolean> {
  const { path } = worktree
  const message = `Merge ${onto.name} into ${branchOf(worktree)}`
  const standIn = await standInFor(git, path, onto, below)
  const { clean, tree } = await mergeTrees(git, path, 'HEAD', standIn)
  if (!clean && atConflict === 'refuse') return false
  await refuseOverwritingByMerge(git, path, standIn)
  // Made beforehand where it can be, so that no hook stops it half-way.
  const incoming = clean ? await commitTree(git, path, tree, ['HEAD', standIn], message) : standIn
  await drive(git, [...MERGE, '-m', message, incoming])
  return true
}

async function byRebase(
  { git }: Held,
  below: string[],
  onto: Onto,
  atConflict: AtConflict,
): Promise<boolean> {
  if (atConflict === 'refuse') return moveOwnCommits(git, below, [onto.tip])
  await drive(git, await replayCommand(git, below, onto.tip))
  return true
}

/** At a conflict, `pause` leaves Git paused there, and `refuse` changes nothing. Either fails with `merge-conflict`. */
export async function restack(
  held: Held,
  below: string[],
  onto: Onto,
  atConflict: AtConflict,
): Promise<void> {
  const { git, worktree } = held
  const move = (await hasWorkInMerges(git, worktree.path, [...below, onto.tip])) ? byMerge : byRebase
  if (await move(held, below, onto, atConflict)) return
  throw new SpinneyError(
    'merge-conflict',
    `The own commits of ${worktree.branch} conflict with ${onto.name}, so it has not moved there.`,
    'Update the worktree, and resolve the conflicts there.',
  )
}
