// How a lane's branch sits on its parents and the base. All of it can be run again after a crash.
import { SpinneyError } from '../../../shared/errors.ts'
import { branchOf, type Held } from '../../checkouts/worktrees/index.ts'
import {
  addAll,
  commitFilesOnDisk,
  conflictsIn,
  gitMessage,
  isAncestor,
  mergeBase,
  operationInProgress,
  readStatus,
  refuseConflictMarkers,
  refuseOverwritingByMerge,
  snapshotTree,
  treeOf,
  type Git,
} from '../../platform/git/index.ts'
import { combine, moveOwnCommits } from '../../shipping/branches/index.ts'

/** Where a lane's own diff starts. */
export async function forkPoint(git: Git, cwd: string, head: string, stackedOn: string[]): Promise<string> {
  const shared = (await Promise.all(stackedOn.map((commit) => mergeBase(git, cwd, commit, head)))).filter(
    (id) => id !== null,
  )
  return (await combine(git, cwd, shared)) || (shared[0] ?? head)
}

/** Commits all that an agent left, a resolved merge included, since some cannot commit from their sandbox. */
export async function commitLeftovers({ git, worktree }: Held, conflicts: string[] = []): Promise<string> {
  const { path, title } = worktree
  branchOf(worktree)
  const status = await readStatus(git, path)
  await refuseConflictMarkers(path, [...conflicts, ...conflictsIn(status)])
  const isMerging = (await operationInProgress(git, path)) === 'merge'
  const differs = status.length > 0 && (await snapshotTree(git, path)) !== (await treeOf(git, path, 'HEAD'))
  if (isMerging || differs) await commitFilesOnDisk(git, title)
  // Only the index may differ, and it must not hold the lane up.
  else if (status.length > 0) await addAll(git)
  return git.text(path, ['rev-parse', 'HEAD'])
}

export interface Stacked {
  stackedOn: string[]
  /** A merge is paused on these files. */
  conflicts: string[]
}

/** Puts the lane on `targets`. Its own commits move there if they may and can; otherwise the targets are merged in. */
export async function stack(
  { git, worktree }: Held,
  below: string[],
  targets: string[],
  mayRewrite: boolean,
): Promise<Stacked> {
  const { path } = worktree
  const conflicted = async (): Promise<Stacked> => ({
    stackedOn: [...new Set([...targets, ...below])],
    conflicts: conflictsIn(await readStatus(git, path)),
  })
  if (targets.length === 0) return { stackedOn: below, conflicts: [] }
  const paused = await conflicted()
  if (paused.conflicts.length > 0) return paused
  const head = await commitLeftovers({ git, worktree })
  const held = await Promise.all(targets.map((target) => isAncestor(git, path, target, head)))
  if (held.includes(false) && !(mayRewrite && (await moveOwnCommits(git, below, targets)))) {
    for (const target of targets) {
      await refuseOverwritingByMerge(git, path, target)
      const args = [
        'merge',
        '--quiet',
        '--ff',
        '--no-verify',
        '-m',
        'Merge what this branch builds on',
        target,
      ]
      const result = await git.run(path, args, { slow: true, expect: 'any' })
      if (result.code === 0) continue
      const stacked = await conflicted()
      if (stacked.conflicts.length > 0) return stacked
      throw new SpinneyError(
        'git-failed',
        `git merge failed: ${gitMessage(result)}`,
        'Mend what Git reports, then retry.',
      )
    }
  }
  return { stackedOn: targets, conflicts: [] }
}
