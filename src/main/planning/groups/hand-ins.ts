// What agents hand in is checked while they can still correct it, and is written to the journal before they are told so.
import { SpinneyError } from '../../../shared/errors.ts'
import type { Caller } from '../../../shared/method.ts'
import type { PlannedTask, Verdict } from '../../../shared/methods/groups.ts'
import { graphFault, type Threads } from '../threads/index.ts'
import {
  deskAgentId,
  isAgentStage,
  laneAgentId,
  type AgentStage,
  type GroupState,
  type LaneState,
} from './model.ts'
import { addTasks, type PlanDeps } from './plans.ts'

type Deps = PlanDeps & { threads: Threads }

const ACCEPTED = 'Accepted. Your job is done; end your turn.'

function groupThatBriefed({ journal }: Deps, agentId: string): GroupState | undefined {
  return journal.all().find(({ briefed }) => Object.hasOwn(briefed, agentId))
}

function groupOf(deps: Deps, caller: Caller): { group?: GroupState; agentId: string } {
  const agentId = caller.kind === 'agent' ? caller.agentId : ''
  return { agentId, group: groupThatBriefed(deps, agentId) }
}

/** The lane that waits for this agent, or that failed while it did. */
function jobOf(
  group: GroupState | undefined,
  agentId: string,
): { lane: LaneState; stage: AgentStage } | undefined {
  return group?.lanes.flatMap((lane) => {
    const stage = lane.stage === 'failed' ? lane.retryAt : lane.stage
    return isAgentStage(stage) && laneAgentId(group, lane, stage) === agentId ? [{ lane, stage }] : []
  })[0]
}

/** A lane that had given up on its agent goes on, as when the user has answered its question in the terminal. */
function revive({ journal }: Deps, { id }: GroupState, lane: LaneState | undefined): void {
  if (lane?.stage === 'failed') journal.record(id, { type: 'retried', lane: lane.id })
}

export async function submitPlan(
  deps: Deps,
  caller: Caller,
  plan: string,
  planned: PlannedTask[],
): Promise<string> {
  const { store, tasks, threads, journal, programs } = deps
  for (const { agent } of planned) if (agent) await programs.choose(agent)
  const { group, agentId } = groupOf(deps, caller)
  if (group?.stage !== 'planning' || agentId !== deskAgentId(group, 'plan'))
    throw new SpinneyError(
      'not-asked',
      'Spinney has not asked you for a plan.',
      'Use write_plan and add_task, or orchestrate.',
    )
  const fault = graphFault(planned)
  if (fault)
    throw new SpinneyError(
      'invalid-plan',
      `In this plan, ${fault.message}.`,
      'Correct it, then hand it in again.',
    )
  const others = (group.with ?? []).map((id) => deps.projects.get(id))
  const names = [deps.projects.get(group.projectId), ...others].map(({ name }) => name)
  const unknown = planned
    .flatMap(({ repositories = [] }) => repositories)
    .find((name) => !names.includes(name))
  if (unknown !== undefined)
    throw new SpinneyError(
      'invalid-plan',
      `This goal has no repository ${unknown}.`,
      `Choose from ${names.join(', ')}, then hand it in again.`,
    )
  store.transaction(() => {
    for (const earlier of tasks
      .all(group.projectId)
      .filter(({ threadId, key }) => threadId === group.threadId && key))
      tasks.remove(earlier)
    addTasks(deps, threads.writePlan(group.threadId, plan, 'The planning agent'), planned, others)
    journal.record(group.id, { type: 'handed-in', agentId, result: {} })
    if (group.halt?.state === 'failed') journal.record(group.id, { type: 'resumed' })
  })
  return ACCEPTED
}

export function submitVerdicts(deps: Deps, caller: Caller, verdicts: Verdict[]): string {
  const { group, agentId } = groupOf(deps, caller)
  const job = jobOf(group, agentId)
  const reviewed = group && agentId === deskAgentId(group, 'review') ? Object.keys(group.review ?? {}) : []
  const asked = job?.stage === 'verify' ? [job.lane.id] : reviewed
  if (!group || asked.length === 0)
    throw new SpinneyError(
      'not-asked',
      'Spinney has not asked you for a review.',
      'There is nothing to hand in.',
    )
  if (
    !asked.every((id) => verdicts.filter(({ lane }) => lane === id).length === 1) ||
    verdicts.some(({ lane }) => !group.lanes.some(({ id }) => id === lane))
  )
    throw new SpinneyError(
      'invalid-verdicts',
      `Give exactly one verdict for each of: ${asked.join(', ')}.`,
      'Correct it, then hand it in again.',
    )
  deps.journal.record(group.id, {
    type: 'handed-in',
    agentId,
    result: { verdicts: verdicts.filter(({ lane }) => asked.includes(lane)) },
  })
  revive(deps, group, job?.lane)
  return ACCEPTED
}

/** False if the agent has no job in a lane, or means another task. */
export function finishJob(deps: Deps, agentId: string, taskId: string | undefined, summary: string): boolean {
  const group = groupThatBriefed(deps, agentId)
  const job = jobOf(group, agentId)
  if (!group) return false
  const own = group.lanes.some((lane) => lane.taskId === taskId || lane.id === taskId)
  if (taskId !== undefined && !own) return false
  if (job?.stage === 'verify' || [deskAgentId(group, 'plan'), deskAgentId(group, 'review')].includes(agentId))
    throw new SpinneyError(
      'not-asked',
      'This job ends with a plan or with verdicts.',
      'Call submit_plan or submit_verdicts.',
    )
  // A coder that the user has talked to since has no job, and its edits are noticed when the lane lands.
  if (!job) return true
  deps.journal.record(group.id, { type: 'handed-in', agentId, result: { summary } })
  if (summary.trim()) deps.threads.addNote(group.threadId, summary, `Lane ${job.lane.id}, ${job.stage}`)
  revive(deps, group, job.lane)
  return true
}
