// Nothing is stashed, since all worktrees share the stash: an update starts from committed work.
import { SpinneyError } from '../../../shared/errors.ts'
import type { Updated, UpdateRequest } from '../../../shared/methods/merge.ts'
import { branchOf, type CheckoutGate, type Held, type Worktrees } from '../../checkouts/worktrees/index.ts'
import type { Foundations } from '../../platform/foundations.ts'
import {
  changedPaths,
  divergence,
  HEADS,
  mergeBase,
  readStatus,
  refuseOverwritingByCommits,
  refuseOverwritingByMerge,
  refuseOverwritingByRebase,
  type Base,
} from '../../platform/git/index.ts'
import type { AfterUpdate } from './after-update.ts'
import { drive, MERGE } from './drive.ts'
import type { Footings } from './footings.ts'
import { commitAll, refuseOperation, type Merges } from './merges.ts'
import { othersWork, PICK } from './others-work.ts'
import { REBASE } from './own-commits.ts'
import { requirePushTarget } from './push-target.ts'
import { fetchRef } from './push.ts'
import { restack } from './restacking.ts'
import type { Stacks } from './stacks.ts'

type Deps = Foundations & {
  worktrees: Worktrees
  gate: CheckoutGate
  merges: Merges
  footings: Footings
  stacks: Stacks
  afterUpdate: AfterUpdate
}

type Incoming = Pick<Base, 'name' | 'tip'> & {
  /** The commits under `head` that are not the branch's own, and that stay behind. */
  below?: (head: string) => Promise<string[]>
}
type Options = Omit<UpdateRequest, 'worktreeId' | 'from'>

interface Integrated {
  branch: string
  commits: number
  /** Where the branch was; null if nothing came in. */
  before: string | null
}

async function integrate(
  held: Held,
  { name, tip, below }: Incoming,
  { rebase, ...committing }: Options,
): Promise<Integrated> {
  const { worktree, git } = held
  await refuseOperation(held)
  const branch = branchOf(worktree)
  const { ahead, behind } = await divergence(git, worktree.path, HEADS + branch, tip)
  const notOwn = (await below?.(await git.text(worktree.path, ['rev-parse', 'HEAD']))) ?? []
  if (notOwn.length > 0) {
    await commitAll(held, committing)
    const before = await git.text(worktree.path, ['rev-parse', 'HEAD'])
    await restack(held, notOwn, { name, tip }, 'pause')
    return { branch, commits: behind, before }
  }
  if (behind === 0) return { branch, commits: 0, before: null }
  const start = await mergeBase(git, worktree.path, 'HEAD', tip)
  const incoming = await changedPaths(git, worktree.path, start ?? 'HEAD', tip)
  const touched = new Set(incoming.map(({ path }) => path))
  // A fast-forward that goes round the uncommitted files cannot stop half-way, so they may stay.
  const forward = ahead === 0 && !(await readStatus(git, worktree.path)).some(({ path }) => touched.has(path))
  if (!forward) await commitAll(held, committing)
  const rebases = rebase && !forward
  await (rebases ? refuseOverwritingByRebase : refuseOverwritingByMerge)(git, worktree.path, tip)
  const before = await git.text(worktree.path, ['rev-parse', 'HEAD'])
  await drive(git, rebases ? [...REBASE, tip] : [...MERGE, '-m', `Merge ${name} into ${branch}`, tip])
  return { branch, commits: behind, before }
}

/** A merge would bring back the commits that a rewritten branch has dropped, so there the others' are copied. */
async function pull(held: Held, incoming: Incoming, options: Options): Promise<Integrated> {
  const { worktree, git } = held
  await refuseOperation(held)
  const branch = branchOf(worktree)
  const { ahead } = await divergence(git, worktree.path, HEADS + branch, incoming.tip)
  const work = ahead > 0 ? await othersWork(git, worktree, branch, incoming.tip) : null
  if (!work) return integrate(held, incoming, options)
  if (work.merge)
    throw new SpinneyError(
      'work-in-merge',
      `${branch} was rewritten here, and ${incoming.name} has a merge commit with changes of its own, ${work.merge.slice(0, 7)}.`,
      `Run \`git merge ${incoming.tip.slice(0, 7)}\` in the worktree, which also brings the branch’s old commits back.`,
    )
  if (work.commits.length === 0) return { branch, commits: 0, before: null }
  await commitAll(held, options)
  await refuseOverwritingByCommits(git, worktree.path, ['--no-walk', ...work.commits])
  const before = await git.text(worktree.path, ['rev-parse', 'HEAD'])
  await drive(git, [...PICK, ...work.commits])
  return { branch, commits: work.commits.length, before }
}

export class Updates {
  private readonly deps: Deps

  constructor(deps: Deps) {
    this.deps = deps
  }

  /** Fetches first. */
  async update({ worktreeId, from, ...options }: UpdateRequest, signal: AbortSignal): Promise<Updated> {
    const { git, merges, worktrees, footings } = this.deps
    const worktree = await worktrees.fresh(worktreeId)
    await refuseOperation({ worktree, git })
    if (from === 'remote') {
      await merges.fetchBase(worktree)
      const { remote, branch, tracking } = await requirePushTarget(git, worktree)
      const tip = await fetchRef(git, worktree.path, remote, HEADS + branch, tracking, signal)
      const name = `the remote ${branch}`
      const below = (head: string): Promise<string[]> => footings.rewrittenOnRemote(worktree, head, tracking)
      return this.takeIn(worktreeId, name, (held) => pull(held, { name, tip, below }, options))
    }
    const warnings = await merges.refreshBase(worktreeId)
    const updated = await this.takeInBase(
      worktreeId,
      await worktrees.baseOf(worktrees.get(worktreeId)),
      options,
    )
    return { ...updated, warnings: [...warnings, ...updated.warnings] }
  }

  /** Merges in a base that was just read, with no fetch. */
  async mergeBase(worktreeId: string, base: Base): Promise<void> {
    await this.takeInBase(worktreeId, base, { rebase: false, commit: false })
  }

  private takeInBase(worktreeId: string, base: Base, options: Options): Promise<Updated> {
    const { footings, worktrees } = this.deps
    const below = (head: string): Promise<string[]> => footings.below(worktrees.get(worktreeId), head, base)
    return this.takeIn(worktreeId, base.name, (held) => integrate(held, { ...base, below }, options))
  }

  private async takeIn(
    worktreeId: string,
    from: string,
    change: (held: Held) => Promise<Integrated>,
  ): Promise<Updated> {
    const { gate, worktrees, afterUpdate } = this.deps
    const { branch, commits, before } = await gate.change(worktreeId, change)
    // Outside the gate, since an install may take minutes.
    const caughtUp = before
      ? await afterUpdate(worktrees.get(worktreeId), before)
      : { prepared: false, warnings: [] }
    await this.deps.stacks.follow(worktrees.get(worktreeId).projectId)
    return { branch, from, commits, ...caughtUp }
  }
}
