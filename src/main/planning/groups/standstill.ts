// When a job waits for its agent, and when for the user. Every wait for the user must have an item in the inbox.
import type { Agent } from '../../../shared/methods/agents.ts'
import type { LandingQueue } from '../../lifecycle/landing/index.ts'
import type { GroupState, LaneState } from './model.ts'

export function atRest({ state }: Agent): boolean {
  return state === 'done' || state === 'failed' || state === 'exited'
}

/** After Esc or a denial the user has taken over, and at a usage limit they choose. The job lasts until a later turn ends. */
export function jobIsOver(agent: Agent, handedIn: boolean): boolean {
  if (handedIn) return atRest(agent) || agent.state === 'limited'
  return atRest(agent) && (agent.turn !== 'interrupted' || agent.pid === null)
}

/** It was stopped in this job, and waits for a message. Unlike a prompt or a limit, that is nothing which it asks itself. */
export function isInterrupted({ briefed, handedIn }: GroupState, agent: Agent): boolean {
  const told = briefed[agent.id]
  const hasBegun = told !== undefined && told.step !== '' && agent.turns > told.turns
  return hasBegun && agent.state === 'done' && !jobIsOver(agent, agent.id in handedIn)
}

export function needsUser(group: GroupState, agent: Agent | undefined): boolean {
  if (!agent) return false
  if (agent.state === 'limited') return !agent.limit?.resumes
  return agent.state === 'needs-you' || isInterrupted(group, agent)
}

/** What keeps its landing waiting, such as the user's own edits in the base's checkout. */
export function holdUpOf(landing: LandingQueue, lane: LaneState): string | undefined {
  return lane.stage === 'land' && lane.worktreeId ? landing.waitsForUser(lane.worktreeId) : undefined
}
