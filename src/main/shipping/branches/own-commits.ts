// Moves a branch's own commits, and none that it was merely built on. Stacked worktrees and lanes both do it here.
import {
  branchUnderRebase,
  commitTree,
  gitDirOf,
  isAncestor,
  mergeTrees,
  operationInProgress,
  privateCommit,
  refuseOverwritingByRebase,
  type Git,
  type HeldGit,
} from '../../platform/git/index.ts'

/** The user's settings must not stash, fold commits, or move other worktrees' branches. */
export const REBASE = ['rebase', '--no-autostash', '--no-autosquash', '--no-update-refs', '--no-fork-point']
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

/** A merge may hold the resolution of a conflict, or an edit, which a rebase would lose. */
export async function holdsWork(
  git: Git,
  cwd: string,
  tree: string,
  [first = '', second = '', third]: string[],
): Promise<boolean> {
  return third !== undefined || (await mergeTrees(git, cwd, first, second)).tree !== tree
}

export async function hasWorkInMerges(git: Git, cwd: string, notOwn: string[]): Promise<boolean> {
  const format = ['-z', '--merges', '--no-show-signature', '--format=%T %P']
  for (const merge of await git.fields(cwd, ['log', ...format, 'HEAD', '--not', ...notOwn, '--'])) {
    const [tree = '', ...parents] = merge.split(' ')
    if (await holdsWork(git, cwd, tree, parents)) return true
  }
  return false
}

/** The command that replays the commits which neither `below` nor `onto` has. It refuses to overwrite ignored files. */
export async function replayCommand(git: HeldGit, below: string[], onto: string): Promise<string[]> {
  // A rebase takes one commit to leave out, so this one stands for them all.
  const notOwn = await privateCommit(git, git.checkout, `${onto}^{tree}`, [onto, ...below])
  await refuseOverwritingByRebase(git, git.checkout, onto, notOwn)
  // Otherwise a commit would be dropped for resembling one below, which may itself be left behind.
  return [...REBASE, '--quiet', '--no-verify', '--reapply-cherry-picks', '--onto', onto, notOwn]
}

/** `rebase --abort` would also reset a file that is marked `assume-unchanged`, or that was edited meanwhile. */
async function takeRebaseBack(git: HeldGit): Promise<void> {
  const { checkout } = git
  const { branch = '' } = branchUnderRebase(gitDirOf(checkout)) ?? {}
  await git.run(checkout, ['reset', '--quiet', '--merge'])
  await git.run(checkout, ['checkout', '--quiet', '--no-overwrite-ignore', branch, '--'], { slow: true })
  await git.run(checkout, ['rebase', '--quit'])
}

/** False, with nothing changed, if its commits do not move cleanly. */
export async function moveOwnCommits(git: HeldGit, below: string[], targets: string[]): Promise<boolean> {
  const cwd = git.checkout
  const onto = await combine(git, cwd, targets)
  if (!onto || (await hasWorkInMerges(git, cwd, [...below, ...targets]))) return false
  const { code } = await git.run(cwd, await replayCommand(git, below, onto), { slow: true, expect: 'any' })
  if (code !== 0 && (await operationInProgress(git, cwd)) === 'rebase') await takeRebaseBack(git)
  return code === 0
}
