// When a parent lands, merges on the forge or is rewritten, its children follow with their own commits only. A child
// gets its new base at once. Its commits move then too if nobody is at work there, and else at its next update,
// merge or landing.
import { hasCode, messageOf, SpinneyError } from '../../../shared/errors.ts'
import type { Worktree } from '../../../shared/methods/worktrees.ts'
import { inStackOrder, isLongLived, parentOf } from '../../../shared/stacks.ts'
import { hasFiles, type CheckoutGate, type Held } from '../../checkouts/worktrees/index.ts'
import type { Foundations } from '../../platform/foundations.ts'
import { operationInProgress, readStatus } from '../../platform/git/index.ts'
import { SharedReads, Signal } from '../../platform/system/index.ts'
import { isAtWork, type Agents } from '../../running/agents/index.ts'
import type { AfterUpdate } from './after-update.ts'
import { findLandedBase, retargetedTo, type LandedBaseDeps } from './landed-bases.ts'
import { restack } from './restacking.ts'

type Deps = Foundations &
  LandedBaseDeps & {
    gate: CheckoutGate
    agents: Agents
    afterUpdate: AfterUpdate
    /** Points its open pull request at its base, if that still goes into `formerBase`. */
    retarget: (worktree: Worktree, formerBase: string) => Promise<void>
    /** Reads its pull request again. */
    askForge: (worktree: Worktree) => Promise<unknown>
  }

export class Stacks {
  /** A branch has the same work as at `from`, on another footing. */
  readonly moved = new Signal<{ worktreeId: string; base: string; from: string; to: string }>()
  private readonly deps: Deps
  private readonly rounds = new SharedReads<void>()
  /** For each worktree, the state in which its last move ended or failed. It is not tried again, nor told of, until that changes. */
  private readonly tried = new Map<string, string>()

  constructor(deps: Deps) {
    this.deps = deps
    const { worktrees, agents, background } = deps
    const followLater = (projectId: string): void => {
      if (this.hasAny(projectId) && !background.signal.aborted)
        background.run('Following a stack', this.follow(projectId))
    }
    worktrees.changed.on(followLater)
    agents.turnEnded.on(({ projectId }) => followLater(projectId))
    worktrees.forgotten.on(({ id }) => this.tried.delete(id))
  }

  /** Brings every stacked worktree of a project in line. Call it outside the gate. */
  async follow(projectId: string): Promise<void> {
    const { worktrees, log } = this.deps
    if (!this.hasAny(projectId)) return
    await this.rounds.read(projectId, async () => {
      for (const { worktree } of inStackOrder(await worktrees.list(projectId)))
        await this.followOne(worktree.id).catch((error: unknown) => log('Following a stack', error))
    })
  }

  /**
   * History cannot always show that a parent was merged on the forge. An unreachable forge stops nothing. Returns the
   * branch that the forge has made its base, if it has.
   */
  async askAboutParents(worktree: Worktree): Promise<string | null> {
    if (isLongLived(worktree.base)) return null
    const all = this.deps.worktrees.known(worktree.projectId)
    const chain = new Set([worktree])
    for (const each of chain) chain.add(parentOf(each, all) ?? each)
    for (const each of chain) await this.deps.askForge(each).catch(() => {})
    return retargetedTo(this.deps, worktree)
  }

  /** Before a merge or a landing, which must bring the branch's own commits and no others. */
  async moveIfDue(held: Held): Promise<void> {
    const { worktrees, footings } = this.deps
    const { worktree, git } = held
    const [head, base] = await Promise.all([
      git.text(worktree.path, ['rev-parse', 'HEAD']),
      worktrees.baseOf(worktree),
    ])
    const below = await footings.below(worktree, head, base)
    if (below.length === 0 || below.includes(head)) return
    if ((await readStatus(git, worktree.path)).some(({ status }) => status !== 'untracked'))
      throw new SpinneyError(
        'uncommitted-changes',
        `${worktree.branch} must first move onto ${base.name}, and it has uncommitted changes.`,
        'Commit them all, then try again.',
      )
    await restack(held, below, base, 'refuse')
    await this.announce(held, head)
  }

  private hasAny(projectId: string): boolean {
    const { worktrees, footings } = this.deps
    const all = worktrees.known(projectId)
    return all.some(
      (worktree) =>
        parentOf(worktree, all) ?? footings.stored(worktree.id) ?? retargetedTo(this.deps, worktree),
    )
  }

  private async followOne(id: string): Promise<void> {
    const { worktrees, footings, retarget, events } = this.deps
    if (footings.isChangingBase(worktrees.get(id))) return
    await this.leaveLandedParents(id)
    const worktree = worktrees.get(id)
    const footing = footings.stored(id)
    if (!footing && !parentOf(worktree, worktrees.known(worktree.projectId))) return
    if (footing) await retarget(worktree, footing.formerBase).catch(() => {})
    if (
      !worktree.head ||
      !worktree.branch ||
      !hasFiles(worktree) ||
      worktree.preparation.state === 'preparing'
    )
      return

    const base = await worktrees.baseOf(worktree)
    const state = `${worktree.head} ${base.tip}`
    if (
      this.tried.get(id) === state ||
      (await footings.leftBehind(worktree, worktree.head, base)).length === 0
    )
      return
    const place = { projectId: worktree.projectId, worktreeId: id }
    try {
      if (!(await this.moveWhileIdle(worktree))) return
      // One move for each state of the base, so that no mistake can make it go on for ever.
      this.tried.set(id, `${(await worktrees.fresh(id)).head} ${base.tip}`)
      events.notice(`${worktree.branch} moved onto ${base.name}`, 'Only its own commits went along.', place)
    } catch (error) {
      if (hasCode(error, 'being-deleted', 'worktree-not-found')) return
      this.tried.set(id, state)
      events.notice(`${worktree.branch} has yet to move onto ${base.name}`, messageOf(error), {
        ...place,
        failed: true,
      })
    }
  }

  private async leaveLandedParents(id: string): Promise<void> {
    const { worktrees, footings } = this.deps
    const passed = new Set<string>()
    for (let child = worktrees.get(id); !passed.has(child.base); child = worktrees.get(id)) {
      passed.add(child.base)
      const { head, branch } = child
      const landed = head && branch && (await findLandedBase(this.deps, child, head))
      if (!landed) return
      await footings.changeBase(child, head, landed.old, landed.next)
      this.moved.emit({ worktreeId: id, base: landed.next.name, from: head, to: head })
    }
  }

  private async isInUse(worktree: Worktree): Promise<boolean> {
    const { git, agents } = this.deps
    if (!hasFiles(worktree)) return false
    return (
      agents.list({ worktreeId: worktree.id }).some(isAtWork) ||
      (await operationInProgress(git, worktree.path)) !== null ||
      (await readStatus(git, worktree.path)).some(({ status }) => status !== 'untracked')
    )
  }

  /** False if someone is at work there, or in its parent, whose rewriting may be half done. */
  private async moveWhileIdle(worktree: Worktree): Promise<boolean> {
    const { gate, footings, worktrees, background, afterUpdate } = this.deps
    const parent = parentOf(worktree, worktrees.known(worktree.projectId))
    // Also before the gate, which announces a change and would so bring this round about again.
    if ((await this.isInUse(worktree)) || (parent && (await this.isInUse(parent)))) return false
    const before = await gate.change(worktree.id, async (held) => {
      const { head } = held.worktree
      if (!head || (await this.isInUse(worktree))) return null
      const base = await worktrees.baseOf(held.worktree)
      const below = await footings.leftBehind(held.worktree, head, base)
      if (below.length === 0) return null
      await restack(held, below, base, 'refuse')
      await this.announce(held, head)
      return head
    })
    if (before)
      background.run(`Catching up ${worktree.title}`, afterUpdate(worktrees.get(worktree.id), before))
    return before !== null
  }

  private async announce({ worktree, git }: Held, from: string): Promise<void> {
    const to = await git.text(worktree.path, ['rev-parse', 'HEAD'])
    this.moved.emit({ worktreeId: worktree.id, base: worktree.base, from, to })
  }
}
