import type { RoleName } from '../../../shared/methods/groups.ts'
import type { AgentChoice } from '../../../shared/methods/programs.ts'
import {
  agentIn,
  deskSeat,
  laneSeat,
  ROLE_OF,
  type AgentStage,
  type GroupState,
  type LaneState,
} from './model.ts'
import type { Roles } from './roles.ts'

/** Who does one kind of job in a lane or at the desk. */
export interface Seat {
  seat: string
  agentId: string
  role: RoleName
  choice: AgentChoice
  /** What it is told of the agent before it; empty if there was none. */
  story: string
}

function describe(
  roles: Roles,
  group: GroupState,
  seat: string,
  role: RoleName,
  own: AgentChoice | null,
): Seat {
  const successor = group.successors[seat]
  const choice = roles.choiceFor(group, role, successor?.choice ?? own)
  return { seat, agentId: agentIn(group, seat), role, choice, story: successor?.story ?? '' }
}

export function seatInLane(roles: Roles, group: GroupState, lane: LaneState, stage: AgentStage): Seat {
  const own = stage === 'implement' ? lane.choice : null
  return describe(roles, group, laneSeat(group, lane, stage), ROLE_OF[stage], own)
}

export function seatAtDesk(roles: Roles, group: GroupState, job: 'plan' | 'review'): Seat {
  return describe(roles, group, deskSeat(group, job), job === 'plan' ? 'plan' : 'check', null)
}
