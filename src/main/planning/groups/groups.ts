import type { Input, Output } from '../../../shared/contract.ts'
import { messageOf, SpinneyError } from '../../../shared/errors.ts'
import type { Deletion } from '../../lifecycle/cleanup/index.ts'
import { HEADS, resolveCommit } from '../../platform/git/index.ts'
import type { Forges } from '../../shipping/forge/index.ts'
import { isAgentStage, laneAgentId, type GroupState, type LaneState } from './model.ts'
import { lanesFromThread } from './plans.ts'
import type { Runner, RunnerDeps } from './runner.ts'

type Deps = RunnerDeps & { runner: Runner; deletion: Deletion; forges: Forges }
type LaneAction = Input<'groups.lane'>['action']

const wrongState = (message: string): SpinneyError =>
  new SpinneyError('wrong-state', message, 'Look at where the group stands now.')

/** What the user can do to a group. */
export class Groups {
  private readonly deps: Deps

  constructor(deps: Deps) {
    this.deps = deps
  }

  async approve(id: string): Promise<void> {
    const lanes = await lanesFromThread(this.deps, this.withPlan(id))
    if (this.withPlan(id).halt) this.resume(id)
    this.deps.journal.record(id, { type: 'approved', lanes })
    this.deps.runner.unpause(id)
  }

  shelve(id: string): void {
    this.deps.journal.record(this.withPlan(id).id, { type: 'shelved' })
  }

  resume(id: string): void {
    const { journal, runner } = this.deps
    const group = journal.get(id)
    if (group.budget !== null && group.halt && runner.tokensOf(group) >= group.budget)
      throw new SpinneyError(
        'budget-spent',
        'This group has used up its token budget.',
        'Give it a larger budget first.',
      )
    if (group.halt) journal.record(id, { type: 'resumed' })
    runner.unpause(id)
  }

  stop(id: string): Promise<void> {
    return this.deps.runner.halt(id, '')
  }

  async act(id: string, laneId: string, action: LaneAction): Promise<void> {
    const { journal, runner, forges } = this.deps
    if (action === 'pr') await forges.require(journal.get(id).projectId)
    const group = journal.get(id)
    const lane = group.lanes.find((each) => each.id === laneId)
    if (!lane)
      throw new SpinneyError(
        'lane-not-found',
        `There is no lane ${laneId}.`,
        'Run `spinney status` to see them.',
      )
    const over = lane.stage === 'failed' || lane.stage === 'skipped'
    if (lane.stage === 'landed') throw wrongState(`${lane.branch} has landed already.`)
    if (action === 'skip') return void journal.record(id, { type: 'skipped', lane: laneId })
    if (action === 'keep') return this.keep(group, lane)
    if (action === 'stop') {
      if (over) throw wrongState(`${lane.branch} is not running.`)
      journal.record(id, { type: 'lane-failed', lane: laneId, reason: 'You stopped it.' })
      return runner.close(isAgentStage(lane.stage) ? [laneAgentId(group, lane, lane.stage)] : [])
    }
    if (action === 'retry' && !over) throw wrongState(`${lane.branch} has not failed.`)
    if (action !== 'retry' && !['ready', 'land', 'open'].includes(lane.stage))
      throw wrongState(`${lane.branch} is not ready.`)
    if (group.halt) throw new SpinneyError('wrong-state', 'This group is stopped.', 'Resume it first.')
    journal.record(
      id,
      action === 'retry' ? { type: 'retried', lane: laneId } : { type: 'wanted', lane: laneId, what: action },
    )
    runner.unpause(id)
  }

  async clean(id: string): Promise<Output<'groups.clean'>> {
    const { journal, git, projects, tasks, threads, worktrees } = this.deps
    await this.stop(id)
    const { lanes, desk, deskBranch, projectId, threadId, with: others = [] } = journal.get(id)
    // One that was still being prepared is in the thread, and not yet in the journal.
    const branches = [deskBranch, ...lanes.map(({ branch }) => branch)]
    const begun = threads
      .get(threadId)
      .worktreeIds.filter((each) => branches.includes(worktrees.get(each).branch ?? 'HEAD'))
    const keptWorktrees = await this.remove([
      ...new Set([...lanes.map(({ worktreeId }) => worktreeId), desk, ...begun]),
    ])
    const repositories = [projectId, ...others]
      .map((each) => projects.get(each))
      .filter(({ missing }) => !missing)
    const isKept = async (branch: string): Promise<boolean> =>
      (
        await Promise.all(repositories.map(({ commonDir }) => resolveCommit(git, commonDir, HEADS + branch)))
      ).some(Boolean)
    const keptBranches: string[] = []
    for (const { branch } of lanes) if (await isKept(branch)) keptBranches.push(branch)
    journal.delete(id)
    tasks.release({ kind: 'group', id })
    return { keptBranches, keptWorktrees }
  }

  private async keep(group: GroupState, kept: LaneState): Promise<void> {
    const { journal, runner, tasks, events } = this.deps
    if (group.kind !== 'variations' || kept.stage === 'skipped')
      throw wrongState(`${kept.branch} is no variation that could be kept.`)
    const others = group.lanes.filter(({ id, stage }) => id !== kept.id && stage !== 'landed')
    for (const { id: lane, taskId } of others) {
      journal.record(group.id, { type: 'skipped', lane })
      const task = tasks.find(group.projectId, taskId)
      if (task) tasks.remove(task)
    }
    await runner.close(
      others.flatMap((lane) =>
        (['implement', 'debug'] as const).map((stage) => laneAgentId(group, lane, stage)),
      ),
    )
    for (const why of await this.remove(others.map(({ worktreeId }) => worktreeId)))
      events.notice('A variation stays', why)
  }

  /** Returns why those that stay do. */
  private async remove(worktreeIds: (string | null)[]): Promise<string[]> {
    const { worktrees, deletion, creation } = this.deps
    const refusals: string[] = []
    for (const worktreeId of worktreeIds) {
      if (worktreeId) await creation.cancel(worktreeId)
      if (!worktreeId || !worktrees.exists(worktreeId)) continue
      await deletion
        .remove({ worktreeId, force: false, remote: false, skipCleanup: false })
        .catch((error: unknown) => refusals.push(messageOf(error)))
    }
    return refusals
  }

  private withPlan(id: string): GroupState {
    const group = this.deps.journal.get(id)
    if (group.stage === 'proposed' || group.stage === 'planned') return group
    throw wrongState(
      group.stage === 'planning' ? 'This group has no plan yet.' : 'This group’s plan is approved already.',
    )
  }
}
