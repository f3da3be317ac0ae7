// How a lane's branch sits on its parents and the base. All of it can be run again after a crash.
import { SpinneyError } from '../../../shared/errors.ts'
import { branchOf, type Held } from '../../checkouts/worktrees/index.ts'
import {
  commitFilesOnDisk,
  commitTree,
  conflictsIn,
  gitMessage,
  isAncestor,
  mergeBase,
  mergeTrees,
  operationInProgress,
  readStatus,
  refuseConflictMarkers,
  refuseOverwritingByMerge,
  refuseOverwritingByRebase,
  snapshotTree,
  treeOf,
  type Git,
  type HeldGit,
} from '../../platform/git/index.ts'

/** The subject of a merge that holds no work of its own, and so may be dropped. */
const COMBINED = 'Combine the branches that this one builds on'

/** A commit that holds all of `commits`; null if they conflict. No branch moves. */
export async function combine(
  git: Git,
  cwd: string,
  [first = '', ...others]: string[],
): Promise<string | null> {
  let combined = first
  for (const other of others) {
    if (await isAncestor(git, cwd, other, combined)) continue
    if (await isAncestor(git, cwd, combined, other)) combined = other
    else {
      const { clean, tree } = await mergeTrees(git, cwd, combined, other)
      if (!clean) return null
      combined = await commitTree(git, cwd, tree, [combined, other], COMBINED)
    }
  }
  return combined
}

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
  else if (status.length > 0) await git.run(path, ['add', '--all'], { slow: true })
  return git.text(path, ['rev-parse', 'HEAD'])
}

/** False, with nothing changed, if its commits do not move cleanly. */
async function moveOwnCommits(git: HeldGit, below: string[], targets: string[]): Promise<boolean> {
  const cwd = git.checkout
  const onto = await combine(git, cwd, targets)
  const log = await git.fields(cwd, [
    'log',
    '-z',
    '--topo-order',
    '--reverse',
    '--format=%P%n%s',
    'HEAD',
    '--not',
    ...below,
    ...targets,
    '--',
  ])
  const own = log.map((commit) => commit.split('\n')).filter(([, subject]) => subject !== COMBINED)
  // A merge may hold the resolution of a conflict, which a rebase would lose.
  if (!onto || own.some(([parents = '']) => !/^\w+$/.test(parents))) return false
  const since = own[0]?.[0] ?? 'HEAD'
  await refuseOverwritingByRebase(git, cwd, onto, since)
  const args = [
    '-c',
    'rebase.updateRefs=false',
    'rebase',
    '--quiet',
    '--no-verify',
    '--no-autosquash',
    '--onto',
    onto,
    since,
  ]
  if ((await git.run(cwd, args, { slow: true, expect: 'any' })).code === 0) return true
  if ((await operationInProgress(git, cwd)) === 'rebase') await git.run(cwd, ['rebase', '--abort'])
  return false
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
