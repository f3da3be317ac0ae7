import type { Group, Lane } from '../../../shared/methods/groups.ts'
import { count, listSome } from '../../../shared/text.ts'
import {
  agentOf,
  isAgentStage,
  laneAgentId,
  type GroupState,
  type GroupStep,
  type LaneState,
  type Stage,
} from './model.ts'
import type { Runner, RunnerDeps } from './runner.ts'
import { awaitedParents, destinationOf, nextSteps, ownRoom, parentsOf, startable } from './scheduler.ts'
import { seatInLane } from './seats.ts'
import { holdUpOf, needsUser } from './standstill.ts'

export type ViewDeps = RunnerDeps & { runner: Runner; settings: () => { maxAgents: number } }

const PHASES: Record<Stage, Lane['phase']> = {
  queued: 'queued',
  prepare: 'queued',
  research: 'plan',
  plan: 'plan',
  implement: 'implement',
  debug: 'implement',
  stack: 'check',
  check: 'check',
  verify: 'check',
  review: 'review',
  open: 'pr',
  ready: 'ready',
  land: 'ready',
  landed: 'landed',
  failed: 'failed',
  skipped: 'failed',
}

const DOING: Partial<Record<Stage, string>> = {
  prepare: 'Preparing its worktree',
  stack: 'Moving onto what it builds on',
  check: 'Running the checks',
  research: 'Researching',
  debug: 'Looking for the cause of its failures',
  verify: 'Holding the diff against the requirements',
  open: 'Opening its pull request',
  skipped: 'Skipped',
}

const CHANGES_NOTHING = 'It changes no file'

const capNote = ({ settings }: ViewDeps): string =>
  `The cap of ${count(settings().maxAgents, 'working agent')} is reached`
const namesOf = (lanes: LaneState[]): string => listSome(lanes.map(({ id }) => id))

function blockerOf(deps: ViewDeps, group: GroupState, lane: LaneState): string {
  const { stage, failures } = lane
  const awaited = awaitedParents(group, lane)
  const unlanded = parentsOf(group, lane).filter((parent) => parent.stage !== 'landed')
  switch (stage) {
    case 'queued':
      if (awaited.length > 0) return `Waits for ${namesOf(awaited)}`
      if (group.halt || deps.runner.isPaused(group)) return ''
      return ownRoom(group) > 0 ? capNote(deps) : `This group runs ${count(group.max ?? 0, 'lane')} at once`
    case 'implement':
      return lane.conflicts.length > 0
        ? 'Resolving conflicts'
        : failures > 0
          ? `Mending, attempt ${failures}`
          : ''
    case 'review':
      return group.review ? '' : 'Waits until all lanes can be reviewed together'
    case 'ready':
      return destinationOf(group, lane) && unlanded.length > 0
        ? `Waits until ${namesOf(unlanded)} has landed`
        : lane.reason || (lane.empty ? CHANGES_NOTHING : '')
    case 'landed':
      return lane.empty ? CHANGES_NOTHING : ''
    case 'land':
      return (
        deps.landing.list(group.projectId).find(({ worktreeId }) => worktreeId === lane.worktreeId)?.detail ||
        'In the landing queue'
      )
    case 'failed':
      return lane.reason
    default:
      return DOING[stage] ?? ''
  }
}

function describeLane(deps: ViewDeps, group: GroupState, lane: LaneState): Lane {
  const { agents, roles, programs, worktrees } = deps
  const { id, title, branch, stage, dependsOn, checks, verdict, feedback, failures, pullRequest, staleBase } =
    lane
  const atWork = isAgentStage(stage) ? agents.find(laneAgentId(group, lane, stage)) : undefined
  const held = atWork !== undefined && ['needs-you', 'queued', 'limited'].includes(atWork.state)
  const { agent, model } = seatInLane(roles, group, lane, 'implement').choice
  const coder =
    agents.find(laneAgentId(group, lane, 'implement'))?.label ?? (agent && programs.adapterOf(agent).label)
  return {
    id,
    title,
    branch,
    dependsOn,
    checks,
    verdict,
    feedback,
    failures,
    pullRequest,
    staleBase,
    phase:
      stage === 'ready' && pullRequest !== null
        ? 'pr'
        : stage === 'stack' && !lane.coded
          ? 'queued'
          : PHASES[stage],
    skipped: stage === 'skipped',
    blocker: held
      ? atWork.detail
      : needsUser(group, atWork)
        ? 'Interrupted; it goes on with your next message'
        : blockerOf(deps, group, lane),
    needsUser: needsUser(group, atWork) || holdUpOf(deps.landing, lane) !== undefined,
    sent: stage === 'land' || stage === 'open' || (stage === 'ready' && destinationOf(group, lane) !== null),
    worktreeId: lane.worktreeId && worktrees.exists(lane.worktreeId) ? lane.worktreeId : null,
    agent: [coder, model].filter(Boolean).join(' · '),
  }
}

function stateOf(deps: ViewDeps, group: GroupState, lanes: Lane[]): Pick<Group, 'state' | 'note'> {
  if (group.halt) return { state: group.halt.state, note: group.halt.reason }
  if (deps.runner.isPaused(group))
    return {
      state: 'paused',
      note: 'Spinney stopped while this ran. Nothing that was completed will be repeated.',
    }
  const steps = nextSteps(group, Infinity)
  const waiting = steps
    .map((step) => deps.agents.find(agentOf(group, step) ?? ''))
    .filter((agent) => agent?.state === 'queued')
  const allQueued = steps.length > 0 && steps.length === waiting.length + startable(group).length
  const note = allQueued ? `${capNote(deps)}, so all of it is queued.` : ''
  if (group.stage !== 'running')
    return { state: group.stage === 'proposed' && group.auto ? 'planning' : group.stage, note }
  if (steps.length > 0) return { state: 'running', note }
  if (lanes.some(({ phase, skipped }) => phase === 'failed' && !skipped)) return { state: 'failed', note }
  return {
    state: lanes.every(({ phase, skipped }) => phase === 'landed' || skipped) ? 'done' : 'waiting',
    note,
  }
}

export function describeGroup(deps: ViewDeps, group: GroupState): Group {
  const { id, projectId, threadId, kind, goal, base, budget, desk, warnings } = group
  const lanes = group.lanes.map((lane) => describeLane(deps, group, lane))
  const worktreeId = desk && deps.worktrees.exists(desk) ? desk : null
  return {
    id,
    projectId,
    threadId,
    kind,
    goal,
    base,
    budget,
    warnings,
    worktreeId,
    ...stateOf(deps, group, lanes),
    agentIds: Object.keys(group.briefed),
    lanes,
  }
}

/** Nothing more will happen without the user. */
export function waitsForUser(deps: ViewDeps, group: GroupState): boolean {
  const blocked = (step: GroupStep): boolean =>
    needsUser(group, deps.agents.find(agentOf(group, step) ?? '')) ||
    (step.type === 'work' && holdUpOf(deps.landing, step.lane) !== undefined)
  return deps.runner.isPaused(group) || nextSteps(group, Infinity).every(blocked)
}
