// Keeps the files as they were before and after the last turn that changed any. What Spinney changes for the user
// during a turn is made in its `before` too, so that the two differ by the agent's work alone.
import type { LeftAlone } from '../../../shared/methods/review.ts'
import type { Worktree } from '../../../shared/methods/worktrees.ts'
import { isPresentMember, type Worktrees } from '../../checkouts/worktrees/index.ts'
import type { Foundations } from '../../platform/foundations.ts'
import { changedPaths, lightSnapshotTree } from '../../platform/git/index.ts'
import { KeyedQueue, newId, Signal } from '../../platform/system/index.ts'
import type { Agents } from '../../running/agents/index.ts'
import type { Kinds, Snapshots } from './snapshots.ts'
import { transplant } from './transplant.ts'
import { beyondUndo, readStamps, readUncovered } from './uncovered.ts'

type Deps = Foundations & { worktrees: Worktrees; agents: Agents; snapshots: Snapshots }

interface TurnStart {
  agentId: string
  beganAt: number
}

const union = (first: string[] = [], second: string[]): string[] => [...new Set([...first, ...second])].sort()

export class TurnSnapshots {
  /** A turn that changed this worktree's files is over. */
  readonly changedFiles = new Signal<Worktree>()
  private readonly deps: Deps
  private readonly queue = new KeyedQueue()
  /** The checkouts in which a change of the user's is under way, each with the files as they were last read in it. */
  private readonly usersChanges = new Map<string, { since: string | null }>()

  constructor(deps: Deps) {
    this.deps = deps
    const { agents, background } = deps
    agents.onWorkStart(({ id, worktreeId }, start) => {
      const turn = { agentId: id, beganAt: Date.now() }
      return this.recordInTask(worktreeId, (worktree) =>
        start === 'new-turn' ? this.begin(worktree, turn) : this.goOn(worktree, turn),
      )
    })
    agents.workStopped.on(({ id, worktreeId }) => {
      // Agents that work side by side share a turn, since their edits cannot be told apart.
      const others = agents.list({ worktreeId }).filter((agent) => agent.id !== id)
      if (others.some(({ turn }) => turn === 'open' || turn === 'expected')) return
      background.run(
        'Recording a turn',
        this.recordInTask(worktreeId, (worktree) => this.end(worktree)),
      )
    })
  }

  /** Runs `work` when all that is known of the worktree's turns is stored, and stores nothing meanwhile. */
  inOrder<Result>(worktree: Worktree, work: () => Promise<Result>): Promise<Result> {
    return this.queue.run(worktree.id, async () => {
      await this.keepEarlierUndo(worktree)
      return work()
    })
  }

  /** Keeps what `change` does to the files out of the turn. */
  async asUsersChange<Result>(worktree: Worktree, change: () => Promise<Result>): Promise<Result> {
    // One that a Git hook asks for is part of the change that runs the hook.
    if (this.usersChanges.has(worktree.id)) return change()
    const readIfInTurn = async (): Promise<unknown> => this.openTurn(worktree) && this.readFiles(worktree)
    await this.record(worktree.id, () => {
      this.usersChanges.set(worktree.id, { since: null })
      return readIfInTurn()
    })
    try {
      return await change()
    } finally {
      await this.record(worktree.id, () =>
        readIfInTurn().finally(() => this.usersChanges.delete(worktree.id)),
      )
      this.usersChanges.delete(worktree.id)
    }
  }

  /** Ends the running turn, if there is one. Call it within `inOrder`. */
  async end(worktree: Worktree): Promise<void> {
    const { snapshots } = this.deps
    if (!snapshots.get(worktree, 'running')) return
    const files = await this.readFiles(worktree)
    await this.keepTurn(worktree, files)
    const running = snapshots.get(worktree, 'running')
    if (running && this.mayGoOn(running)) await snapshots.save(worktree, 'resting', running)
    await snapshots.drop(worktree, 'running')
    if (running?.trees.before !== files) this.changedFiles.emit(worktree)
  }

  /** Whatever the agent does next is another turn. Call it within `inOrder`. */
  async close(worktree: Worktree): Promise<void> {
    const { snapshots } = this.deps
    if (snapshots.get(worktree, 'resting')) await snapshots.drop(worktree, 'resting')
  }

  /** A snapshot that fails must keep neither the agent from its turn nor the user from saving. */
  private async record(worktreeId: string, work: (worktree: Worktree) => Promise<unknown>): Promise<void> {
    const { worktrees, log } = this.deps
    if (!worktrees.exists(worktreeId)) return
    const worktree = worktrees.get(worktreeId)
    await this.inOrder(worktree, async () => worktrees.exists(worktreeId) && work(worktree)).catch(
      (error: unknown) => log('Recording a turn', error),
    )
  }

  private async recordInTask(
    worktreeId: string,
    work: (worktree: Worktree) => Promise<unknown>,
  ): Promise<void> {
    const { worktrees } = this.deps
    if (!worktrees.exists(worktreeId)) return
    const members = worktrees
      .membersOf(worktrees.get(worktreeId))
      .filter((each) => !each.members || isPresentMember(each))
    await Promise.all(members.map(({ id }) => this.record(id, work)))
  }

  private async begin(worktree: Worktree, turn: TurnStart): Promise<void> {
    const { git, snapshots } = this.deps
    const [now, uncovered] = await Promise.all([this.readFiles(worktree), readUncovered(git, worktree.path)])
    await this.keepTurn(worktree, now)
    await snapshots.save(worktree, 'running', { trees: { before: now }, details: { ...turn, uncovered } })
    await this.close(worktree)
  }

  private async goOn(worktree: Worktree, turn: TurnStart): Promise<void> {
    const { snapshots } = this.deps
    if (snapshots.get(worktree, 'running')) return
    const resting = snapshots.get(worktree, 'resting')
    if (resting?.details.agentId !== turn.agentId) return this.begin(worktree, turn)
    await snapshots.save(worktree, 'running', resting)
    await this.close(worktree)
  }

  /** Makes the running turn the last one, if it has changed anything. */
  private async keepTurn(worktree: Worktree, after: string): Promise<void> {
    const { git, snapshots } = this.deps
    const running = snapshots.get(worktree, 'running')
    if (!running) return
    const { before } = running.trees
    const { beganAt, uncovered, yours, tangled = [] } = running.details
    const changed = (await changedPaths(git, worktree.path, before, after)).map(({ path }) => path)
    const leftAlone: LeftAlone[] = [
      ...(uncovered ? beyondUndo(uncovered, await readStamps(git, worktree.path), changed) : []),
      ...tangled
        .filter((path) => changed.includes(path))
        .map((path): LeftAlone => ({ path, reason: 'edited-by-user' })),
    ]
    if (changed.length + leftAlone.length === 0) return
    const details = { undone: false, beganAt, yours, leftAlone }
    await snapshots.save(worktree, 'turn', { trees: { before, after }, details })
  }

  /** The tree of the files on disk. A turn can begin or end during a change of the user's, so each read counts that. */
  private async readFiles(worktree: Worktree): Promise<string> {
    const { git, snapshots } = this.deps
    const now = await lightSnapshotTree(git, worktree.path)
    const usersChange = this.usersChanges.get(worktree.id)
    if (!usersChange) return now
    const from = usersChange.since ?? now
    usersChange.since = now
    const open = this.openTurn(worktree)
    if (!open || from === now) return now
    const { trees, details } = open.snapshot
    const { tree, blocked } = await transplant(git, worktree.path, { from, to: now }, trees.before)
    const paths = (await changedPaths(git, worktree.path, from, now)).map(({ path }) => path)
    await snapshots.save(worktree, open.name, {
      trees: { before: tree },
      details: { ...details, yours: union(details.yours, paths), tangled: union(details.tangled, blocked) },
    })
    return now
  }

  private openTurn(worktree: Worktree): { name: 'running' | 'resting'; snapshot: Kinds['running'] } | null {
    const { snapshots } = this.deps
    const running = snapshots.get(worktree, 'running')
    if (running) return { name: 'running', snapshot: running }
    const resting = snapshots.get(worktree, 'resting')
    return resting && this.mayGoOn(resting) ? { name: 'resting', snapshot: resting } : null
  }

  private mayGoOn({ details: { agentId } }: Kinds['running']): boolean {
    return agentId !== undefined && this.deps.agents.mayOnlyBeSilent(agentId)
  }

  /** The first release only marked the last turn as undone, and the next turn would replace it. */
  private async keepEarlierUndo(worktree: Worktree): Promise<void> {
    const { snapshots } = this.deps
    const turn = snapshots.get(worktree, 'turn')
    if (!turn?.details.undone || turn.details.undoId) return
    const undoId = newId()
    await snapshots.save(worktree, `undo-${undoId}`, {
      trees: { before: turn.trees.after, after: turn.trees.before },
      details: { undoneAt: Date.now(), label: 'an earlier turn' },
    })
    await snapshots.save(worktree, 'turn', { ...turn, details: { undone: true, undoId } })
  }
}
