import { SpinneyError } from '../../../shared/errors.ts'
import type { Undoable } from '../../../shared/methods/review.ts'
import type { Worktree } from '../../../shared/methods/worktrees.ts'
import type { Held, Worktrees } from '../../checkouts/worktrees/index.ts'
import type { Foundations } from '../../platform/foundations.ts'
import { lightSnapshotTree, replayChange } from '../../platform/git/index.ts'
import { KeyedQueue } from '../../platform/system/index.ts'
import { isAtWork, type Agents } from '../../running/agents/index.ts'
import type { Snapshots } from './snapshots.ts'

type Deps = Foundations & { worktrees: Worktrees; agents: Agents; snapshots: Snapshots }

/** Keeps the files as they were before and after the last turn that changed any. */
export class TurnSnapshots {
  private readonly deps: Deps
  private readonly queue = new KeyedQueue()

  constructor(deps: Deps) {
    this.deps = deps
    const { agents, background, log } = deps
    // A snapshot that fails must not keep the agent from its turn.
    agents.onTurnStart(({ worktreeId }) =>
      this.mark(worktreeId, true).catch((error: unknown) => log('Recording a turn', error)),
    )
    agents.turnEnded.on(({ worktreeId }) => background.run('Recording a turn', this.mark(worktreeId, false)))
  }

  state(worktree: Worktree): Undoable['turn'] {
    const { snapshots } = this.deps
    if (snapshots.get(worktree, 'running')) return 'running'
    const turn = snapshots.get(worktree, 'turn')
    return !turn ? 'none' : turn.details.undone ? 'undone' : 'done'
  }

  async setUndone({ worktree, git }: Held, undone: boolean): Promise<void> {
    const { snapshots, agents } = this.deps
    if (agents.list({ worktreeId: worktree.id }).some(isAtWork))
      throw new SpinneyError('agent-working', 'An agent is working here.', 'Let it finish, or stop it.')
    await this.mark(worktree.id, false)
    await this.queue.run(worktree.id, async () => {
      const turn = snapshots.get(worktree, 'turn')
      if (!turn)
        throw new SpinneyError(
          'nothing-to-undo',
          'No turn has changed a file here.',
          'There is nothing to undo.',
        )
      if (turn.details.undone === undone) return
      const { before, after } = turn.trees
      await replayChange(git, undone ? after : before, undone ? before : after)
      await snapshots.save(worktree, 'turn', { trees: turn.trees, details: { undone } })
    })
  }

  /** Ends the running turn, if there is one. */
  private mark(worktreeId: string, startAnother: boolean): Promise<void> {
    const { git, snapshots, worktrees } = this.deps
    return this.queue.run(worktreeId, async () => {
      if (!worktrees.exists(worktreeId)) return
      const worktree = worktrees.get(worktreeId)
      const before = snapshots.get(worktree, 'running')?.trees.before
      if (!before && !startAnother) return
      const now = await lightSnapshotTree(git, worktree.path)
      if (before && before !== now)
        await snapshots.save(worktree, 'turn', { trees: { before, after: now }, details: { undone: false } })
      if (startAnother) await snapshots.save(worktree, 'running', { trees: { before: now }, details: {} })
      else await snapshots.drop(worktree, 'running')
    })
  }
}
