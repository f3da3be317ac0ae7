// A merge is worked out away from every checkout, and the base then fast-forwards to it. So a conflict never
// leaves a checkout half-merged.
import { SpinneyError } from '../../shared/errors.ts'
import type { Worktree } from '../../shared/methods/worktrees.ts'
import { count, listSome } from '../../shared/text.ts'
import { advanceBranch } from '../git/advance-branch.ts'
import { readBase, type Base } from '../git/base.ts'
import { commitChanges, commitTree } from '../git/commit.ts'
import { operationInProgress } from '../git/git-dir.ts'
import { mergeTrees } from '../git/merge-tree.ts'
import { HEADS, isAncestor, treeOf } from '../git/refs.ts'
import { readStatus } from '../git/status.ts'
import type { Projects } from '../projects/projects.ts'
import type { Foundations } from '../system/foundations.ts'
import { branchOf, present } from '../worktrees/present.ts'
import type { Watcher } from '../worktrees/watcher.ts'
import type { Worktrees } from '../worktrees/worktrees.ts'

type Deps = Foundations & { projects: Projects; worktrees: Worktrees; watcher: Watcher }

export interface MergeOptions {
  squash: boolean
  /** Commit what is uncommitted, rather than refuse. */
  commit: boolean
  message?: string
}

export function refuseDiverged({ diverged, name, remote }: Base): void {
  if (!diverged) return
  throw new SpinneyError(
    'base-diverged',
    `${name} and ${remote?.name}/${name} each have commits that the other lacks.`,
    'Reconcile them first: the Git card offers to, or add --reconcile to `spinney merge`.',
  )
}

export class Merges {
  private readonly deps: Deps

  constructor(deps: Deps) {
    this.deps = deps
  }

  /** Makes sure that all of a worktree's work is committed on a branch of its own, and returns that branch's tip. */
  async committedTip(worktree: Worktree, { commit, message }: Omit<MergeOptions, 'squash'>): Promise<string> {
    const { git, watcher } = this.deps
    const operation = operationInProgress(present(worktree).path)
    if (operation)
      throw new SpinneyError(
        'operation-in-progress',
        `A ${operation} is in progress in ${worktree.title}.`,
        'Finish or abort it first.',
      )
    const branch = branchOf(worktree)
    if (branch === worktree.base)
      throw new SpinneyError(
        'nothing-to-merge',
        `${branch} is the base itself.`,
        'Choose a worktree with a branch of its own.',
      )
    const status = await readStatus(git, worktree.path)
    if (status.length > 0 && !commit) {
      const files = `${count(status.length, 'uncommitted file')}: ${listSome(status.map(({ path }) => path))}`
      throw new SpinneyError(
        'uncommitted-changes',
        `${branch} has ${files}.`,
        'Commit first, or add --commit.',
      )
    }
    if (status.length > 0)
      await commitChanges(git, worktree.path, message ?? worktree.title, 'all').finally(() =>
        watcher.touch(worktree),
      )
    return git.text(worktree.path, ['rev-parse', HEADS + branch])
  }

  /** The commit that `onto` becomes with the worktree's `tip` merged in. No branch moves. */
  async combine(
    worktree: Worktree,
    tip: string,
    onto: string,
    { squash, message }: Omit<MergeOptions, 'commit'>,
  ): Promise<string> {
    const { git, projects } = this.deps
    const { commonDir } = projects.get(worktree.projectId)
    const nothing = new SpinneyError(
      'nothing-to-merge',
      `${worktree.base} already has all of ${worktree.branch}.`,
      'The worktree can be removed.',
    )
    if (await isAncestor(git, commonDir, tip, onto)) throw nothing
    if (!squash && (await isAncestor(git, commonDir, onto, tip))) return tip
    const merged = await mergeTrees(git, commonDir, onto, tip)
    if (!merged.clean) {
      const problem = `${worktree.branch} conflicts with ${worktree.base} in ${listSome(merged.conflicts)}. Nothing was merged.`
      throw new SpinneyError(
        'merge-conflict',
        problem,
        `Update the worktree from ${worktree.base}, resolve the conflicts there, then merge again.`,
      )
    }
    if (!squash)
      return commitTree(
        git,
        commonDir,
        merged.tree,
        [onto, tip],
        message ?? `Merge branch '${worktree.branch}'`,
      )
    if (merged.tree === (await treeOf(git, commonDir, onto))) throw nothing
    const subjects = (
      await git.text(commonDir, [
        'log',
        '--reverse',
        '--no-merges',
        '--no-show-signature',
        '--format=%s',
        `${onto}..${tip}`,
      ])
    ).split('\n')
    const summary =
      subjects.length > 1
        ? `${worktree.title}\n\n${subjects.map((subject) => `* ${subject}`).join('\n')}`
        : subjects[0] || worktree.title
    return commitTree(git, commonDir, merged.tree, [onto], message ?? summary)
  }

  async mergeLocally(
    worktreeId: string,
    options: MergeOptions,
  ): Promise<{ branch: string; base: string; commit: string }> {
    const worktree = await this.deps.worktrees.fresh(worktreeId)
    refuseDiverged(
      await readBase(this.deps.git, this.deps.projects.get(worktree.projectId).commonDir, worktree.base),
    )
    const tip = await this.committedTip(worktree, options)
    const commit = await this.moveBase(worktree, (base) => {
      refuseDiverged(base)
      return this.combine(worktree, tip, base.tip, options)
    })
    return { branch: branchOf(worktree), base: worktree.base, commit }
  }

  async reconcileBase(worktreeId: string): Promise<void> {
    const { git, worktrees, projects } = this.deps
    const worktree = worktrees.get(worktreeId)
    const { commonDir } = projects.get(worktree.projectId)
    await this.moveBase(worktree, async ({ diverged, remote, tip, name }) => {
      if (!diverged || !remote) return tip
      const merged = await mergeTrees(git, commonDir, tip, remote.commit)
      if (merged.clean)
        return commitTree(
          git,
          commonDir,
          merged.tree,
          [tip, remote.commit],
          `Merge ${remote.name}/${name} into ${name}`,
        )
      const problem = `${name} conflicts with ${remote.name}/${name} in ${listSome(merged.conflicts)}.`
      throw new SpinneyError(
        'merge-conflict',
        problem,
        `Run \`git pull\` in the checkout of ${name}, and resolve the conflicts there.`,
      )
    })
  }

  /** Moves the local base to the descendant that `choose` picks, with no other write of Spinney's in between. */
  async moveBase(worktree: Worktree, choose: (base: Base) => Promise<string>): Promise<string> {
    const { git, projects, worktrees, watcher } = this.deps
    const { commonDir } = projects.get(worktree.projectId)
    const commit = await git.write(commonDir, async () => {
      const base = await readBase(git, commonDir, worktree.base)
      const chosen = await choose(base)
      if (chosen !== base.local) await advanceBranch(git, commonDir, base.name, base.local, chosen)
      return chosen
    })
    for (const checkout of await worktrees.list(worktree.projectId)) watcher.touch(checkout)
    return commit
  }
}
