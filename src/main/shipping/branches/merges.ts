// A merge is worked out away from every checkout, and the base then fast-forwards to it. So a conflict never
// leaves a checkout half-merged.
import { SpinneyError } from '../../../shared/errors.ts'
import { refuseReadOnly } from '../../../shared/members.ts'
import type { Committing, Pushed } from '../../../shared/methods/merge.ts'
import type { Worktree } from '../../../shared/methods/worktrees.ts'
import { count, listSome } from '../../../shared/text.ts'
import type { Projects } from '../../checkouts/projects/index.ts'
import {
  branchOf,
  present,
  type CheckoutGate,
  type Held,
  type Watcher,
  type Worktrees,
} from '../../checkouts/worktrees/index.ts'
import type { Foundations } from '../../platform/foundations.ts'
import {
  advanceBranch,
  baseRemotes,
  catchUpSubmodules,
  changedSinceShown,
  commitChanges,
  commitTree,
  findBranch,
  HEADS,
  isAncestor,
  listRemotes,
  mergeTrees,
  operationInProgress,
  ownCommits,
  readBase,
  readStatus,
  resolveCommit,
  treeOf,
  unreachable,
  type Base,
  type Fetcher,
  type Git,
  type HeldGit,
} from '../../platform/git/index.ts'
import { requirePushTarget } from './push-target.ts'
import { push } from './push.ts'
import type { Stacks } from './stacks.ts'

type Deps = Foundations & {
  projects: Projects
  worktrees: Worktrees
  watcher: Watcher
  gate: CheckoutGate
  fetcher: Fetcher
  stacks: Stacks
}

interface MergeOptions {
  squash: boolean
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

export async function refuseOperation({ worktree, git }: { worktree: Worktree; git: Git }): Promise<void> {
  const operation = await operationInProgress(git, present(worktree).path)
  if (!operation) return
  throw new SpinneyError(
    'operation-in-progress',
    `A ${operation} is in progress in ${worktree.title}.`,
    'Finish or abort it first.',
  )
}

export function headMoved({ branch }: Worktree): SpinneyError {
  return new SpinneyError(
    'head-moved',
    `${branch} has changed since it was looked at, so nothing was merged.`,
    'Read what is new, then try again.',
  )
}

/** Commits what the window showed. For a caller that shows nothing, it leaves nothing uncommitted, or refuses. */
export async function commitAll(
  { worktree, git }: Held,
  { commit, message, shown }: Committing,
): Promise<void> {
  const status = await readStatus(git, worktree.path)
  const digest = commit && shown ? (shown[worktree.id] ?? '') : undefined
  if (status.length === 0) {
    // Someone else has committed or discarded what was shown.
    if (digest) throw changedSinceShown()
    return
  }
  refuseReadOnly(worktree)
  if (!commit) {
    const files = `${count(status.length, 'uncommitted file')}: ${listSome(status.map(({ path }) => path))}`
    throw new SpinneyError(
      'uncommitted-changes',
      `${worktree.branch} has ${files}.`,
      'Commit first, or add --commit.',
    )
  }
  await commitChanges(git, message ?? worktree.title, { what: shown ? 'staged' : 'all', shown: digest })
}

export class Merges {
  private readonly deps: Deps

  constructor(deps: Deps) {
    this.deps = deps
  }

  /** Brings the base's remote up to date. Returns warnings: being offline stops nothing. */
  fetchBase({ projectId, base }: Worktree): Promise<string[]> {
    return this.fetchBranch(projectId, base)
  }

  /** As `fetchBase`, for any branch. Where it is a parent, the base of that comes too, to tell whether it has landed. */
  async fetchBranch(projectId: string, branch: string): Promise<string[]> {
    const { git, projects, worktrees, fetcher } = this.deps
    const project = projects.get(projectId)
    const [remotes, found] = await Promise.all([
      listRemotes(git, project.commonDir),
      findBranch(git, project.commonDir, branch),
    ])
    const chain = new Set([branch])
    for (const name of chain)
      chain.add(worktrees.known(projectId).find((each) => each.branch === name)?.base ?? name)
    const warnings: string[] = []
    for (const remote of baseRemotes(remotes, found.remote?.name)) {
      const failure = await fetcher.fetch(project, remote, [...chain])
      if (failure !== null) warnings.push(unreachable(remote, failure, branch))
    }
    return warnings
  }

  /** As `fetchBase`, and if a parent turns out to have landed, the worktree leaves it. Call it outside the gate. */
  async refreshBase(worktreeId: string): Promise<string[]> {
    const { worktrees, stacks } = this.deps
    const worktree = await worktrees.fresh(worktreeId)
    const warnings = await this.fetchBase(worktree)
    const retargeted = await stacks.askAboutParents(worktree)
    if (retargeted) await this.fetchBranch(worktree.projectId, retargeted)
    await stacks.follow(worktree.projectId)
    return warnings
  }

  /** As Git has it now, and on its parent's base if its parent has landed. */
  async current(worktreeId: string): Promise<Worktree> {
    const { worktrees, stacks } = this.deps
    await stacks.follow(worktrees.get(worktreeId).projectId)
    return worktrees.fresh(worktreeId)
  }

  async push(worktree: Worktree, signal: AbortSignal, allowForce?: () => Promise<void>): Promise<Pushed> {
    const { git, projects, watcher } = this.deps
    refuseReadOnly(worktree)
    const { commonDir } = projects.get(worktree.projectId)
    const target = await requirePushTarget(git, present(worktree))
    return push(git, { commonDir, worktree, branch: branchOf(worktree), target, signal, allowForce }).finally(
      () => watcher.touch(worktree),
    )
  }

  /** Makes sure that all of a worktree's work is committed on a branch of its own, and returns that branch's tip. */
  committedTip(asked: Worktree, committing: Committing): Promise<string> {
    return this.deps.gate.change(asked.id, async (held) => {
      const { worktree, git } = held
      refuseReadOnly(worktree)
      await refuseOperation(held)
      const branch = branchOf(worktree)
      if (branch !== asked.branch) throw headMoved(asked)
      if (branch === worktree.base)
        throw new SpinneyError(
          'nothing-to-merge',
          `${branch} is the base itself.`,
          'Choose a worktree with a branch of its own.',
        )
      await commitAll(held, committing)
      await this.deps.stacks.moveIfDue(held)
      return git.text(worktree.path, ['rev-parse', HEADS + branch])
    })
  }

  /** Refuses if the branch is no longer at the commit that was looked at. */
  async refuseMoved(worktree: Worktree, tip: string): Promise<void> {
    const { git, projects } = this.deps
    const now = await resolveCommit(
      git,
      projects.get(worktree.projectId).commonDir,
      HEADS + branchOf(worktree),
    )
    if (now !== tip) throw headMoved(worktree)
  }

  /** The commit that `onto` becomes with the worktree's `tip` merged in. No branch moves. */
  async combine(
    worktree: Worktree,
    tip: string,
    onto: string,
    { squash, message }: MergeOptions,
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
    const subjects = (await ownCommits(git, commonDir, onto, tip)).map(({ subject }) => subject)
    const summary =
      subjects.length > 1
        ? `${worktree.title}\n\n${subjects.map((subject) => `* ${subject}`).join('\n')}`
        : subjects[0] || worktree.title
    return commitTree(git, commonDir, merged.tree, [onto], message ?? summary)
  }

  /** Returns the base's new commit. */
  async mergeLocally(worktree: Worktree, tip: string, options: MergeOptions): Promise<string> {
    const commit = await this.moveBase(worktree, async (base) => {
      refuseDiverged(base)
      await this.refuseMoved(worktree, tip)
      return this.combine(worktree, tip, base.tip, options)
    })
    await this.deps.stacks.follow(worktree.projectId)
    return commit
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
    const { git, projects, worktrees, watcher, gate } = this.deps
    const { commonDir } = projects.get(worktree.projectId)
    const move = (held: HeldGit | null): Promise<string> =>
      git.write(commonDir, async () => {
        const base = await worktrees.baseOf(worktree)
        const chosen = await choose(base)
        if (chosen !== base.local) await advanceBranch(git, commonDir, base.name, base.local, chosen, held)
        return chosen
      })
    const { name } = await readBase(git, commonDir, worktree.base)
    const ofBase = (await worktrees.list(worktree.projectId)).find(({ branch }) => branch === name)
    const moveWithFiles = async (held: Held): Promise<string> => {
      const moved = await move(held.git)
      // The base has moved, whatever comes of this.
      if (held.worktree.head) await catchUpSubmodules(held.git, held.worktree.head).catch(() => [])
      return moved
    }
    const commit = await (ofBase ? gate.change(ofBase.id, moveWithFiles) : move(null))
    for (const checkout of await worktrees.list(worktree.projectId)) watcher.touch(checkout)
    return commit
  }
}
