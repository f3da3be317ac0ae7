import { describeConflict, isOpen } from '../../../shared/conflict-kinds.ts'
import { hasCode, SpinneyError } from '../../../shared/errors.ts'
import { inRepository } from '../../../shared/members.ts'
import type { Delivery } from '../../../shared/methods/delivery.ts'
import type { CaughtUp } from '../../../shared/methods/merge.ts'
import type {
  Conflict,
  ConflictSides,
  Paused,
  Resolved,
  ResolveRequest,
} from '../../../shared/methods/paused.ts'
import { oneLine } from '../../../shared/quoting.ts'
import { listSome } from '../../../shared/text.ts'
import { present, type CheckoutGate, type Worktrees } from '../../checkouts/worktrees/index.ts'
import type { Foundations } from '../../platform/foundations.ts'
import { changedSinceShown, refuseOverwritingByRest } from '../../platform/git/index.ts'
import type { Agents } from '../../running/agents/index.ts'
import type { AfterUpdate } from './after-update.ts'
import { readSides } from './conflict-sides.ts'
import { readConflicts } from './conflicts.ts'
import { goOn, planContinuation, refuseOpenConflicts } from './continuing.ts'
import type { Footings } from './footings.ts'
import { gitSideOf } from './paused-sides.ts'
import { prepareAbort } from './giving-up.ts'
import { pausedIn, pausedOperation, refuseCutShort, startOfRebase } from './paused.ts'
import { takeAsItIs, takeSide } from './resolving.ts'
import { drive } from './drive.ts'
import type { Updates } from './updates.ts'

type Deps = Foundations & {
  worktrees: Worktrees
  gate: CheckoutGate
  updates: Updates
  footings: Footings
  agents: Agents
  afterUpdate: AfterUpdate
}

function messageForAgent(paused: Paused, conflicts: Conflict[], isAll: boolean): string {
  const { operation, mine, theirs } = paused
  const named = conflicts.map((conflict) =>
    oneLine(`${conflict.path} (${describeConflict(conflict, paused)})`),
  )
  const [gitOurs, gitTheirs] = operation === 'rebase' ? [theirs, mine] : [mine, theirs]
  const then = isAll
    ? `Then stage the files and run \`GIT_EDITOR=true git ${operation} --continue\`.`
    : `Then stage it. Leave the other conflicts alone, and do not continue the ${operation}.`
  return [
    `A ${operation} is paused in this worktree, with conflicts in: ${listSome(named, 200)}.`,
    oneLine(`Git's "ours" is ${gitOurs}, and "theirs" is ${gitTheirs}.`),
    `Resolve ${isAll ? 'them' : 'that'} so that the intent of both sides is kept, and run the tests. ${then} Do not use \`git stash\`.`,
  ].join('\n\n')
}

/** What can be done with a merge, rebase, cherry-pick or revert that is paused, whoever began it. */
export class PausedWork {
  private readonly deps: Deps

  constructor(deps: Deps) {
    this.deps = deps
  }

  async read(worktreeId: string): Promise<Paused | null> {
    const { git, worktrees } = this.deps
    const worktree = present(worktrees.get(worktreeId))
    const operation = await pausedOperation(git, worktree.path)
    return operation && (await planContinuation(git, worktree, operation)).paused
  }

  async sides(worktreeId: string, path: string): Promise<ConflictSides | null> {
    const { git, worktrees } = this.deps
    const { path: checkout } = present(worktrees.get(worktreeId))
    const operation = await pausedOperation(git, checkout)
    if (!operation) return null
    const conflict = (await readConflicts(git, checkout, operation)).find((each) => each.path === path)
    return conflict ? readSides(git, checkout, operation, conflict) : null
  }

  resolve({ worktreeId, path, take, shown }: ResolveRequest): Promise<Resolved> {
    return this.deps.gate.change(worktreeId, async (held) => {
      const { git } = held
      const operation = await pausedIn(held)
      const conflict = (await readConflicts(git, git.checkout, operation)).find((each) => each.path === path)
      if (!conflict)
        throw new SpinneyError(
          'no-conflict',
          `There is no conflict in ${path}.`,
          'Look at the conflicts again.',
        )
      if (shown !== undefined && shown !== conflict.digest) throw changedSinceShown()
      if (take === 'file') return takeAsItIs(git, conflict)
      return takeSide(this.deps.home, held, conflict, gitSideOf(operation, take))
    })
  }

  async continue(worktreeId: string, shown?: string): Promise<CaughtUp> {
    const { gate, worktrees, afterUpdate } = this.deps
    const before = await gate.change(worktreeId, async (held) => {
      const { worktree, git } = held
      const operation = await pausedIn(held)
      refuseCutShort(held)
      await refuseOverwritingByRest(git, worktree.path)
      const continuation = await planContinuation(git, worktree, operation)
      refuseOpenConflicts(continuation.paused)
      if (shown !== undefined && shown !== continuation.paused.digest) throw changedSinceShown()
      // A paused rebase has moved HEAD already.
      const start = await git.text(worktree.path, [
        'rev-parse',
        operation === 'rebase' ? startOfRebase(worktree.path) : 'HEAD',
      ])
      await goOn(git, continuation)
      return start
    })
    return afterUpdate(worktrees.get(worktreeId), before)
  }

  abort(worktreeId: string): Promise<{ keptIn: string | null }> {
    return this.deps.gate.change(worktreeId, async (held) => {
      const operation = await pausedIn(held)
      const keptIn = await prepareAbort(this.deps.home, held, operation)
      await drive(held.git, [operation, '--abort'])
      this.deps.footings.undoBaseChange(
        worktreeId,
        await held.git.text(held.git.checkout, ['rev-parse', 'HEAD']),
      )
      return { keptIn }
    })
  }

  /** Null if nothing is open, as when the update went through without a conflict. */
  async sendConflicts(
    worktreeId: string,
    path: string | undefined,
    signal: AbortSignal,
  ): Promise<Delivery | null> {
    const { updates, agents } = this.deps
    let paused = await this.read(worktreeId)
    if (!paused && path === undefined) {
      await updates
        .update({ worktreeId, from: 'base', rebase: false, commit: false }, signal)
        .catch((error: unknown) => {
          if (!hasCode(error, 'merge-conflict')) throw error
        })
      paused = await this.read(worktreeId)
    }
    const isAll = path === undefined
    const conflicts = paused?.conflicts.filter((each) => (isAll ? isOpen(each) : each.path === path)) ?? []
    if (!paused || conflicts.length === 0) return null
    return agents.send(
      {
        worktreeId,
        text: inRepository(this.deps.worktrees.get(worktreeId), messageForAgent(paused, conflicts, isAll)),
      },
      signal,
    )
  }
}
