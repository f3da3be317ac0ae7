// Nothing is stashed, since all worktrees share the stash: an update starts from committed work.
import { SpinneyError } from '../../../shared/errors.ts'
import type { CaughtUp, Updated, UpdateRequest } from '../../../shared/methods/merge.ts'
import type { Worktree } from '../../../shared/methods/worktrees.ts'
import { listSome } from '../../../shared/text.ts'
import { branchOf, type CheckoutGate, type Held, type Worktrees } from '../../checkouts/worktrees/index.ts'
import type { Foundations } from '../../platform/foundations.ts'
import {
  changedPaths,
  conflictsIn,
  divergence,
  gitMessage,
  HEADS,
  mergeBase,
  readStatus,
  refuseOverwritingByMerge,
  refuseOverwritingByRebase,
  type Base,
  type HeldGit,
} from '../../platform/git/index.ts'
import { commitAll, refuseOperation, type Merges } from './merges.ts'
import { fetchRef, requirePushTarget } from './push.ts'

/**
 * Fits what is installed and migrated in a worktree to its new commits. `before` is the commit that it was at. It
 * never throws for the setup, since the update has happened.
 */
export type AfterUpdate = (worktree: Worktree, before: string) => Promise<CaughtUp>

type Deps = Foundations & {
  worktrees: Worktrees
  gate: CheckoutGate
  merges: Merges
  afterUpdate: AfterUpdate
}

type Incoming = Pick<Base, 'name' | 'tip'>
type Options = Omit<UpdateRequest, 'worktreeId' | 'from'>

/** The user's settings must not stash, fold commits, or move other worktrees' branches. */
const REBASE = ['rebase', '--no-autostash', '--no-autosquash', '--no-update-refs', '--no-fork-point']
const MERGE = [
  'merge',
  '--ff',
  '--no-edit',
  '--commit',
  '--no-squash',
  '--no-autostash',
  '--no-overwrite-ignore',
]

export async function drive(git: HeldGit, args: string[]): Promise<void> {
  const result = await git.run(git.checkout, args, { slow: true, expect: 'any' })
  if (result.code === 0) return
  const conflicts = conflictsIn(await readStatus(git, git.checkout))
  if (conflicts.length === 0)
    throw new SpinneyError(
      'git-failed',
      `The ${args[0]} stopped: ${gitMessage(result)}`,
      'Mend what Git reports, then try again.',
    )
  throw new SpinneyError(
    'merge-conflict',
    `The ${args[0]} is paused with conflicts in ${listSome(conflicts)}.`,
    'Resolve them and run `spinney update <wt> --continue`, or give up with --abort.',
  )
}

/** `before` is where the branch was; null if nothing came in. */
async function integrate(
  held: Held,
  { name, tip }: Incoming,
  { rebase, ...committing }: Options,
): Promise<{ branch: string; commits: number; before: string | null }> {
  const { worktree, git } = held
  await refuseOperation(held)
  const branch = branchOf(worktree)
  const { ahead, behind } = await divergence(git, worktree.path, HEADS + branch, tip)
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

export class Updates {
  private readonly deps: Deps

  constructor(deps: Deps) {
    this.deps = deps
  }

  /** Fetches first. */
  async update({ worktreeId, from, ...options }: UpdateRequest, signal: AbortSignal): Promise<Updated> {
    const { git, merges, worktrees } = this.deps
    const worktree = await worktrees.fresh(worktreeId)
    await refuseOperation({ worktree, git })
    if (from === 'remote') {
      const { remote, branch, tracking } = await requirePushTarget(git, worktree)
      const tip = await fetchRef(git, worktree.path, remote, HEADS + branch, tracking, signal)
      return this.takeIn(worktreeId, { name: `the remote ${branch}`, tip }, options)
    }
    const warnings = await merges.fetchBase(worktree)
    const updated = await this.takeIn(worktreeId, await worktrees.baseOf(worktree), options)
    return { ...updated, warnings: [...warnings, ...updated.warnings] }
  }

  /** Merges in a base that was just read, with no fetch. */
  async mergeBase(worktreeId: string, base: Base): Promise<void> {
    await this.takeIn(worktreeId, base, { rebase: false, commit: false })
  }

  private async takeIn(worktreeId: string, incoming: Incoming, options: Options): Promise<Updated> {
    const { gate, worktrees, afterUpdate } = this.deps
    const { branch, commits, before } = await gate.change(worktreeId, (held) =>
      integrate(held, incoming, options),
    )
    // Outside the gate, since an install may take minutes.
    const caughtUp = before
      ? await afterUpdate(worktrees.get(worktreeId), before)
      : { prepared: false, warnings: [] }
    return { branch, from: incoming.name, commits, ...caughtUp }
  }
}
