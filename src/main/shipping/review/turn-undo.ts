// Undoes the last turn, and takes undos back. What an undo removes is kept in a snapshot before any file changes.
import { SpinneyError } from '../../../shared/errors.ts'
import type { Undoable, UndoPreview } from '../../../shared/methods/review.ts'
import type { Worktree } from '../../../shared/methods/worktrees.ts'
import { listSome } from '../../../shared/text.ts'
import type { Held } from '../../checkouts/worktrees/index.ts'
import type { Foundations } from '../../platform/foundations.ts'
import { changedPaths } from '../../platform/git/index.ts'
import { isAtWork, type Agents } from '../../running/agents/index.ts'
import type { Kinds, Snapshots } from './snapshots.ts'
import { withPathsFrom } from './transplant.ts'
import type { TurnSnapshots } from './turn-snapshots.ts'
import { carryOut, planReversal, type Reversal, type UndoPlan } from './undo-plan.ts'

type Deps = Foundations & { agents: Agents; snapshots: Snapshots; turnSnapshots: TurnSnapshots }
type Undo = Kinds[`undo-${string}`]

interface Choice {
  undoId?: string
  shown?: string
  leaveOut: string[]
}

const MOST_KEPT = 20

const pathsOf = (files: { path: string }[]): string[] => files.map(({ path }) => path)
const labelFor = (files: { path: string }[]): string => listSome(pathsOf(files), 2)

function reversalOf({ trees, details }: Kinds['turn'] | Undo): Reversal {
  const { leftAlone = [], yours = [] } = 'undone' in details ? details : {}
  return { from: trees.after, to: trees.before, leftAlone, yours }
}

export const filesChanged = (): SpinneyError =>
  new SpinneyError(
    'files-changed',
    'The files have changed since they were listed, so nothing was changed.',
    'Look at the list again.',
  )

export const editedSince = (paths: string[]): SpinneyError =>
  new SpinneyError(
    'edited-since',
    `${listSome(paths)} cannot be put back without losing other work, so nothing was changed.`,
    'Leave that out too, or make the change by hand.',
  )

export class TurnUndo {
  private readonly deps: Deps

  constructor(deps: Deps) {
    this.deps = deps
  }

  state(worktree: Worktree): Promise<Pick<Undoable, 'turn' | 'undoneTurns'>> {
    const { snapshots, turnSnapshots } = this.deps
    return turnSnapshots.inOrder(worktree, async () => {
      const undoneTurns = snapshots
        .undoIds(worktree)
        .flatMap((id) => {
          const details = snapshots.get(worktree, `undo-${id}`)?.details
          return details ? [{ id, ...details }] : []
        })
        .sort((first, second) => second.undoneAt - first.undoneAt)
      if (snapshots.get(worktree, 'running')) return { turn: 'running', undoneTurns }
      const turn = snapshots.lastTurn(worktree)
      if (!turn) return { turn: 'none', undoneTurns }
      return { turn: turn.details.undone ? 'undone' : 'done', undoneTurns }
    })
  }

  /** Ends a turn whose agent has stopped without saying so. */
  settle(worktree: Worktree): Promise<void> {
    return this.atRest(worktree, async () => {})
  }

  preview(worktree: Worktree, undoId: string | undefined): Promise<UndoPreview> {
    return this.atRest(worktree, async () => {
      const reversal = reversalOf(undoId ? this.keptUndo(worktree, undoId) : this.lastTurn(worktree))
      const { files, leftAlone, yours, digest } = await planReversal(this.deps.git, worktree.path, reversal)
      return { files, leftAlone, yours, digest }
    })
  }

  undo({ worktree, git }: Held, choice: Choice, undoId: string): Promise<void> {
    const { snapshots, turnSnapshots } = this.deps
    return this.atRest(worktree, async () => {
      const turn = this.lastTurn(worktree)
      if (turn.details.undone && choice.shown === undefined) return
      const plan = await this.agreedPlan(worktree, reversalOf(turn), choice)
      if (plan.files.length === 0) return
      await snapshots.save(worktree, `undo-${undoId}`, {
        trees: { before: plan.now, after: plan.wanted },
        details: { undoneAt: Date.now(), label: labelFor(plan.files) },
      })
      await carryOut(git, plan)
      await snapshots.save(worktree, 'turn', { ...turn, details: { ...turn.details, undone: true, undoId } })
      await turnSnapshots.close(worktree)
      for (const old of snapshots.undoIds(worktree).slice(MOST_KEPT))
        await snapshots.drop(worktree, `undo-${old}`)
    })
  }

  /** What cannot go back now stays kept, for another try. */
  redo({ worktree, git }: Held, choice: Choice): Promise<void> {
    const { snapshots } = this.deps
    return this.atRest(worktree, async () => {
      const undoId = choice.undoId ?? this.lastTurn(worktree).details.undoId
      if (!undoId) return
      const undo = this.keptUndo(worktree, undoId)
      const plan = await this.agreedPlan(worktree, reversalOf(undo), choice)
      await carryOut(git, plan)

      const { after } = undo.trees
      const stillOut = [...pathsOf(plan.leftAlone), ...choice.leaveOut]
      const before = await withPathsFrom(git, worktree.path, after, undo.trees.before, stillOut)
      const rest = await changedPaths(git, worktree.path, after, before)
      if (rest.length > 0) {
        const details = { ...undo.details, label: labelFor(rest) }
        return snapshots.save(worktree, `undo-${undoId}`, { trees: { before, after }, details })
      }
      const turn = snapshots.get(worktree, 'turn')
      if (turn?.details.undoId === undoId) {
        const details = { ...turn.details, undone: false, undoId: undefined }
        await snapshots.save(worktree, 'turn', { ...turn, details })
      }
      await snapshots.drop(worktree, `undo-${undoId}`)
    })
  }

  private atRest<Result>(worktree: Worktree, work: () => Promise<Result>): Promise<Result> {
    const { agents, turnSnapshots } = this.deps
    return turnSnapshots.inOrder(worktree, async () => {
      if (agents.list({ worktreeId: worktree.id }).some(isAtWork))
        throw new SpinneyError('agent-working', 'An agent is working here.', 'Let it finish, or stop it.')
      await turnSnapshots.end(worktree)
      return work()
    })
  }

  private async agreedPlan(worktree: Worktree, reversal: Reversal, choice: Choice): Promise<UndoPlan> {
    const { git } = this.deps
    const { shown, leaveOut } = choice
    const whole = await planReversal(git, worktree.path, reversal)
    if (shown !== undefined && shown !== whole.digest) throw filesChanged()
    const plan =
      leaveOut.length === 0
        ? whole
        : await planReversal(git, worktree.path, reversal, { now: whole.now, leaveOut })
    const named = new Set(shown === undefined ? [] : pathsOf(whole.leftAlone))
    const unnamed = pathsOf(plan.leftAlone).filter((path) => !named.has(path) && !leaveOut.includes(path))
    if (unnamed.length === 0) return plan
    throw editedSince(unnamed)
  }

  private lastTurn(worktree: Worktree): Kinds['turn'] {
    const turn = this.deps.snapshots.lastTurn(worktree)
    if (turn) return turn
    throw new SpinneyError('nothing-to-undo', 'No turn has changed a file here.', 'There is nothing to undo.')
  }

  private keptUndo(worktree: Worktree, undoId: string): Undo {
    const undo = this.deps.snapshots.get(worktree, `undo-${undoId}`)
    if (undo) return undo
    throw new SpinneyError(
      'nothing-to-undo',
      'That turn is redone already, or too old.',
      `The last ${MOST_KEPT} undone turns of a worktree are kept.`,
    )
  }
}
