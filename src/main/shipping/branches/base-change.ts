import type { Input, Output } from '../../../shared/contract.ts'
import { SpinneyError, toFailure } from '../../../shared/errors.ts'
import type { Committing } from '../../../shared/methods/merge.ts'
import type { Worktree } from '../../../shared/methods/worktrees.ts'
import type { Projects } from '../../checkouts/projects/index.ts'
import {
  branchOf,
  checkBranchName,
  type CheckoutGate,
  type Worktrees,
} from '../../checkouts/worktrees/index.ts'
import type { Foundations } from '../../platform/foundations.ts'
import { isAncestor, mergeBase, readBase } from '../../platform/git/index.ts'
import { isAtWork, type Agents } from '../../running/agents/index.ts'
import type { AfterUpdate } from './after-update.ts'
import type { Footings } from './footings.ts'
import { commitAll, refuseOperation, type Merges } from './merges.ts'
import { pausedOperation } from './paused.ts'
import { restack } from './restacking.ts'
import type { Stacks } from './stacks.ts'

export type BaseChangeDeps = Foundations & {
  projects: Projects
  worktrees: Worktrees
  gate: CheckoutGate
  agents: Agents
  merges: Merges
  footings: Footings
  stacks: Stacks
  afterUpdate: AfterUpdate
  retarget: (worktree: Worktree, formerBase: string) => Promise<void>
}

function refuseBase(worktree: Worktree, base: string, all: Worktree[]): void {
  checkBranchName(base)
  if (worktree.isMain || worktree.branch === worktree.base)
    throw new SpinneyError(
      'base-branch',
      `${worktree.title} is a base itself.`,
      'Choose a worktree with a branch of its own.',
    )
  const chain = new Set([base])
  for (const name of chain) chain.add(all.find(({ branch }) => branch === name)?.base ?? name)
  if (chain.has(branchOf(worktree)))
    throw new SpinneyError(
      'base-cycle',
      base === worktree.branch ? `${base} cannot be its own base.` : `${base} builds on ${worktree.branch}.`,
      'Choose another base.',
    )
}

export async function changeBase(
  deps: BaseChangeDeps,
  { worktreeId, base: name, ...committing }: Input<'stacks.changeBase'> & Committing,
): Promise<Output<'stacks.changeBase'>> {
  const { projects, worktrees, gate, agents, merges, footings, stacks, afterUpdate, retarget } = deps
  const asked = await worktrees.fresh(worktreeId)
  refuseBase(asked, name, worktrees.known(asked.projectId))
  if (agents.list({ worktreeId }).some(isAtWork))
    throw new SpinneyError('agent-working', 'An agent is working here.', 'Let it finish, or stop it.')
  const warnings = await merges.fetchBranch(asked.projectId, name)
  const before = await gate.change(worktreeId, async (held) => {
    const { git, worktree } = held
    await refuseOperation(held)
    const [old, base] = await Promise.all([
      worktrees.baseOf(worktree),
      readBase(git, projects.get(worktree.projectId).commonDir, name),
    ])
    await commitAll(held, committing)
    const head = await git.text(worktree.path, ['rev-parse', 'HEAD'])
    if (old.name !== name) await footings.changeBase(worktree, head, old, base, true)
    const moved = worktrees.get(worktreeId)
    const below = await footings.below(moved, head, base)
    if (below.length > 0 || !(await isAncestor(git, worktree.path, base.tip, head)))
      await restack(
        { git, worktree: moved },
        below.length > 0 ? below : [(await mergeBase(git, worktree.path, head, base.tip)) ?? base.tip],
        base,
        'pause',
      ).catch(async (error: unknown) => {
        if (!(await pausedOperation(git, worktree.path))) footings.undoBaseChange(worktreeId, head)
        throw error
      })
    footings.settleBaseChange(moved)
    return head
  })
  const worktree = worktrees.get(worktreeId)
  await retarget(worktree, asked.base).catch((error: unknown) =>
    warnings.push(`Its pull request still goes into ${asked.base}. ${toFailure(error).message}`),
  )
  const caughtUp = await afterUpdate(worktree, before)
  await stacks.follow(worktree.projectId)
  return {
    branch: branchOf(worktree),
    base: name,
    prepared: caughtUp.prepared,
    warnings: [...warnings, ...caughtUp.warnings],
  }
}
