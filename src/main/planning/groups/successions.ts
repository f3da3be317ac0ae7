// Handing over inside a group: the seat goes to another vendor, and the job runs again with a new agent in it.
import type { Agent } from '../../../shared/methods/agents.ts'
import type { AgentChoice } from '../../../shared/methods/programs.ts'
import { AGENT_STAGES, agentIn, agentOf, isAgentStage, type GroupState, type LaneState } from './model.ts'
import type { Runner, RunnerDeps } from './runner.ts'
import { nextSteps } from './scheduler.ts'
import { seatAtDesk, seatInLane, type Seat } from './seats.ts'

type Deps = RunnerDeps & { runner: Runner }

/** A seat, and those beside it in the same worktree. */
export interface Post {
  groupId: string
  laneId: string | null
  seat: Seat
  others: Seat[]
}

export class Successions {
  private readonly deps: Deps

  constructor(deps: Deps) {
    this.deps = deps
  }

  /** The named agent's, or else the one that the worktree's work waits for. Null outside a group. */
  postAt(worktreeId: string, agentId: string | undefined): Post | null {
    for (const group of this.deps.journal.all()) {
      const lane = group.lanes.find((each) => each.worktreeId === worktreeId && each.stage !== 'landed')
      const seats = lane ? this.seatsOf(group, lane) : group.desk === worktreeId ? this.deskSeats(group) : []
      const seat = agentId ? seats.find((each) => each.agentId === agentId) : seats[0]
      if (seat)
        return {
          groupId: group.id,
          laneId: lane?.id ?? null,
          seat,
          others: seats.filter((each) => each !== seat),
        }
    }
    return null
  }

  /** `retire` stops the old agent and tells its story. Resolves with the new one; null if it has no job yet. */
  async handOver(post: Post, choice: AgentChoice, retire: () => Promise<string>): Promise<Agent | null> {
    const { journal, runner } = this.deps
    const seats = [post.seat, ...(await this.ofSameVendor(post))]
    const agentIds = seats.map(({ agentId }) => agentId)
    await runner.without(agentIds, async () => {
      const story = await retire()
      await runner.close(agentIds)
      const group = journal.record(post.groupId, {
        type: 'handed-over',
        seats: seats.map(({ seat }) => seat),
        choice,
        story,
      })
      const lane = group.lanes.find(({ id }) => id === post.laneId)
      if (lane?.stage === 'failed') journal.record(group.id, { type: 'retried', lane: lane.id })
      if (group.halt?.state === 'failed') journal.record(group.id, { type: 'resumed' })
      runner.unpause(group.id)
    })
    return this.onceSeated(post)
  }

  /** The one with the job comes first; with no job under way, the coder. */
  private seatsOf(group: GroupState, lane: LaneState): Seat[] {
    const stage = lane.stage === 'failed' ? lane.retryAt : lane.stage
    const stages = new Set([isAgentStage(stage) ? stage : 'implement', ...AGENT_STAGES] as const)
    return [...stages].map((each) => seatInLane(this.deps.roles, group, lane, each))
  }

  private deskSeats(group: GroupState): Seat[] {
    const jobs = group.stage === 'planning' ? (['plan', 'review'] as const) : (['review', 'plan'] as const)
    return jobs.map((job) => seatAtDesk(this.deps.roles, group, job))
  }

  /** Those with a job under way are left to it. */
  private async ofSameVendor({ groupId, seat, others }: Post): Promise<Seat[]> {
    const { agents, programs, journal } = this.deps
    const usual = (await programs.choose(undefined))?.name
    const vendorOf = ({ agentId, choice }: Seat): string | undefined =>
      agents.find(agentId)?.name ?? choice.agent ?? usual
    return others.filter(
      (each) => vendorOf(each) === vendorOf(seat) && !this.hasJob(journal.get(groupId), each.agentId),
    )
  }

  private hasJob(group: GroupState, agentId: string): boolean {
    return nextSteps(group, 0).some((step) => agentOf(group, step) === agentId)
  }

  private onceSeated({ groupId, seat }: Post): Promise<Agent | null> {
    const { agents, journal, runner } = this.deps
    return new Promise((resolve) => {
      const stop = runner.settled.on(() => {
        const group = journal.find(groupId)
        const agent = group && agents.find(agentIn(group, seat.seat))
        if (group && !agent && this.hasJob(group, agentIn(group, seat.seat))) return
        stop()
        resolve(agent ?? null)
      })
    })
  }
}
