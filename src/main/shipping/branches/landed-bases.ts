// Whether what a worktree was built on has landed, and where.
import type { PullRequest } from '../../../shared/methods/forge.ts'
import type { Worktree } from '../../../shared/methods/worktrees.ts'
import { isLongLived, parentOf } from '../../../shared/stacks.ts'
import type { Projects } from '../../checkouts/projects/index.ts'
import type { Worktrees } from '../../checkouts/worktrees/index.ts'
import { isAncestor, mergeBase, readBase, type Base, type Git } from '../../platform/git/index.ts'
import type { Proofs } from '../merge-proof/index.ts'
import type { Footings } from './footings.ts'

export interface LandedBaseDeps {
  git: Git
  projects: Projects
  worktrees: Worktrees
  proofs: Proofs
  footings: Footings
  /** As last heard. */
  pullOf: (worktree: Worktree) => PullRequest | null
}

interface LandedBase {
  /** Its tip is the last commit that has landed, since only that may stay behind. */
  old: Base
  next: Base
}

/** Where the forge has pointed its pull request, as it does when the branch under it is merged and deleted. */
export function retargetedTo({ pullOf, footings }: LandedBaseDeps, worktree: Worktree): string | null {
  const pull = isLongLived(worktree.base) ? null : pullOf(worktree)
  if (pull?.state !== 'open' || pull.base === worktree.base) return null
  return pull.base === footings.stored(worktree.id)?.formerBase ? null : pull.base
}

export async function findLandedBase(
  deps: LandedBaseDeps,
  child: Worktree,
  head: string,
): Promise<LandedBase | null> {
  const { git, projects, worktrees, proofs, pullOf } = deps
  const { commonDir } = projects.get(child.projectId)
  const parent = parentOf(child, worktrees.known(child.projectId))
  const nextName = parent ? (await worktrees.baseOf(parent)).name : retargetedTo(deps, child)
  // In the middle of a rebase, the parent's head lacks the commits that are yet to come.
  if (!nextName || nextName === child.branch || parent?.rebasing) return null
  const [old, next] = await Promise.all([worktrees.baseOf(child), readBase(git, commonDir, nextName)])
  const isHeld = async (commit: string): Promise<boolean> =>
    (await proofs.of(child.projectId, commit, next)).verdict === 'held'
  const upTo = (tip: string): LandedBase => ({ old: { ...old, tip }, next })

  if (!parent) return (await isHeld(old.tip)) ? upTo(old.tip) : null
  if (parent.head && (await proofs.isMerged(parent, parent.head, next)))
    return upTo((await isHeld(old.tip)) ? old.tip : parent.head)

  // The parent has gone on since its pull request was merged, and the child has none of that.
  const pull = pullOf(parent)
  if (pull?.state !== 'merged' || !(await isHeld(pull.head))) return null
  const shared = await mergeBase(git, commonDir, head, old.tip)
  return shared && (await isAncestor(git, commonDir, shared, pull.head)) ? upTo(pull.head) : null
}
