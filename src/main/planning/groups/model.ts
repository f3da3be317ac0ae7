// A group is nothing but its journal. `state.ts` folds the journal into a state, and `scheduler.ts` turns a state
// into the next steps. Each step ends in one entry, and is safe to run again if the host dies before that is written.
import type { AgentChoice } from '../../../shared/methods/programs.ts'
import type { Group, Lane, RoleName, Verdict } from '../../../shared/methods/groups.ts'

export interface GroupSpec extends Pick<
  Group,
  'id' | 'projectId' | 'threadId' | 'kind' | 'goal' | 'base' | 'budget'
> {
  choice: AgentChoice
  auto: boolean
  planOnly: boolean
  max: number | null
  warnings: string[]
  /** Each lane ends as a pull request. */
  opensPullRequests: boolean
  /** Where the worktrees go, if not in the usual place. */
  folder: string | null
  /** The other projects that its planner can read, and give to a task. */
  with?: string[]
  /** The branch of the worktree where the planner and the reviewer work. */
  deskBranch: string
  /** How often a lane goes back to its coder before it goes to the user. */
  maxMends: number
  /** The failure after which the debug role looks for the cause. */
  debugAt: number
}

export interface LaneSpec extends Pick<Lane, 'id' | 'title' | 'branch' | 'dependsOn'> {
  taskId: string
  requirements: string
  research: string
  /** Its coder, if not the group's. */
  choice: AgentChoice | null
  /** The other projects in which it has a worktree: its task's, and those of what it builds on. */
  with?: string[]
}

/** The stages in which an agent is at work. */
export type AgentStage = 'research' | 'plan' | 'implement' | 'debug' | 'verify'
/** `stack` moves the lane onto its parents or the base. `open` opens its pull request. */
export type WorkStage = AgentStage | 'prepare' | 'stack' | 'check' | 'land' | 'open'
export type Stage = WorkStage | 'queued' | 'review' | 'ready' | 'landed' | 'failed' | 'skipped'

export interface LaneState
  extends
    LaneSpec,
    Pick<Lane, 'worktreeId' | 'checks' | 'verdict' | 'feedback' | 'failures' | 'pullRequest'> {
  stage: Stage
  /** Counts its changes of stage, which tells one step from the next of the same kind. */
  moves: number
  /** The commits under its own. */
  stackedOn: string[]
  /** Its parents as they were when it was last stacked on them. */
  footing: string
  /** The next stacking takes in the base too. */
  staleBase: boolean
  /** Files in which stacking left conflict markers. */
  conflicts: string[]
  /** The last commit that passed its checks. */
  head: string | null
  /** The same for each of its other projects, by id. */
  beside?: Record<string, string>
  /** None of those commits changes anything. */
  empty: boolean
  /** The version that its pull requests have. */
  pushed: string | null
  coded: boolean
  /** Its coder works on a message that the group did not send, and need hand nothing in. */
  takenUp: boolean
  /** What the other roles have found out for its coder. */
  advice: string
  wanted: 'land' | 'pr' | null
  /** Why it failed, or has no verdict. */
  reason: string
  retryAt: Stage
  seen: boolean
}

/** What an agent hands in through a tool. */
export interface HandIn {
  summary?: string
  verdicts?: Verdict[]
}

interface Successor {
  /** How often the seat has changed hands. */
  count: number
  choice: AgentChoice
  /** What it is told of the work so far, until its first job is done. */
  story: string
}

export interface GroupState extends GroupSpec {
  stage: 'planning' | 'proposed' | 'planned' | 'running'
  /** Why nothing runs until the user resumes it. */
  halt: { state: 'stopped' | 'failed'; reason: string } | null
  desk: string | null
  lanes: LaneState[]
  /** The review under way, with the commit of each lane that it judges. */
  review: Record<string, string> | null
  reviews: number
  /** For each agent: the step that it was last given, and how many turns it had begun by then. */
  briefed: Record<string, { step: string; turns: number }>
  handedIn: Record<string, HandIn>
  /** By seat, for those that were handed over. */
  successors: Record<string, Successor>
}

export type LaneEntry = { lane: string } & (
  | { type: 'moved'; to: 'prepare' | 'stack' | 'land' | 'open' }
  | { type: 'prepared'; worktreeId: string; stackedOn: string[] }
  | { type: 'stacked'; stackedOn: string[]; footing: string; conflicts: string[] }
  | { type: 'advised'; text: string }
  | { type: 'implemented' }
  | {
      type: 'checked'
      checks: 'passed' | 'none'
      head: string
      beside?: Record<string, string>
      empty: boolean
    }
  | { type: 'check-failed'; output: string }
  | { type: 'verified'; verdict: Verdict | null }
  /** Its files are no longer those that were checked. */
  | { type: 'edited' }
  /** Its coder has gone back to work after its job. */
  | { type: 'taken-up' }
  | { type: 'opened'; pullRequest: number }
  | { type: 'landed' }
  | { type: 'lane-failed'; reason: string; retryAt?: Stage; staleBase?: boolean; output?: string }
  | { type: 'wanted'; what: 'land' | 'pr' }
  | { type: 'retried' }
  | { type: 'skipped' }
  | { type: 'seen' }
)

export type JournalEntry =
  | LaneEntry
  | { type: 'desk'; worktreeId: string | null }
  | { type: 'proposed' }
  | { type: 'shelved' }
  | { type: 'approved'; lanes: LaneSpec[] }
  | { type: 'briefed'; agentId: string; step: string; turns: number }
  | { type: 'handed-in'; agentId: string; result: HandIn }
  /** The story is for the first seat. The others would have met the same vendor later. */
  | { type: 'handed-over'; seats: string[]; choice: AgentChoice; story: string }
  | { type: 'review-begun'; heads: Record<string, string> }
  | { type: 'reviewed'; verdicts: Verdict[]; failure?: string }
  | { type: 'halted'; state: 'stopped' | 'failed'; reason: string }
  | { type: 'resumed' }
  | { type: 'budget'; budget: number | null }

export type GroupStep = { key: string } & (
  | { type: 'desk' | 'plan' | 'approve' | 'review' }
  | { type: 'work'; lane: LaneState; stage: WorkStage }
  /** A decision that takes no work. */
  | { type: 'record'; entry: JournalEntry }
)

/** Stands for the code that has passed its checks. In one repository, that is its commit. */
export function versionOf({ head, beside = {} }: Pick<LaneState, 'head' | 'beside'>): string | null {
  return head && [head, ...Object.values(beside)].join('+')
}

/** A lane has one seat for each stage, and the desk one for each job. A seat has one agent, and so one conversation. */
export function laneSeat({ id, lanes }: GroupState, lane: LaneSpec, stage: AgentStage): string {
  return `${id}-${lanes.findIndex((each) => each.id === lane.id) + 1}-${stage}`
}

export function deskSeat({ id }: GroupState, job: 'plan' | 'review'): string {
  return `${id}-${job}`
}

export function agentIn({ successors }: GroupState, seat: string): string {
  const successor = successors[seat]
  return successor ? `${seat}-${successor.count + 1}` : seat
}

export function laneAgentId(group: GroupState, lane: LaneSpec, stage: AgentStage): string {
  return agentIn(group, laneSeat(group, lane, stage))
}

export function deskAgentId(group: GroupState, job: 'plan' | 'review'): string {
  return agentIn(group, deskSeat(group, job))
}

export const AGENT_STAGES = ['research', 'plan', 'implement', 'debug', 'verify'] as const

export const ROLE_OF: Record<AgentStage, RoleName> = {
  research: 'research',
  plan: 'plan',
  implement: 'implement',
  debug: 'debug',
  verify: 'check',
}

export function isAgentStage(stage: Stage): stage is AgentStage {
  return AGENT_STAGES.some((each) => each === stage)
}

/** The agent that a step waits for, if any. */
export function agentOf(group: GroupState, step: GroupStep): string | null {
  if (step.type === 'plan' || step.type === 'review') return deskAgentId(group, step.type)
  return step.type === 'work' && isAgentStage(step.stage) ? laneAgentId(group, step.lane, step.stage) : null
}
