import type { Agent } from '../../../shared/methods/agents.ts'
import { call } from '../../host/client.ts'
import { useListEverywhere } from '../../host/queries.ts'

export function hasEnded({ pid, state }: Agent): boolean {
  return pid === null && ['exited', 'failed', 'done', 'limited'].includes(state)
}

/** Those whose terminal is gone without the user's doing, as after a reboot. */
export function useLostAgents(): Agent[] {
  const all = useListEverywhere('agents.list', {}) ?? []
  return all.filter((agent) => hasEnded(agent) && !agent.terminalId && agent.resumable && !agent.asleep)
}

export function resume(...agents: Agent[]): Promise<Agent[]> {
  return Promise.all(agents.map(({ id }) => call('agents.resume', { agentId: id })))
}

export function canSleep({ state, pid, resumable }: Agent): boolean {
  return pid !== null && resumable && ['done', 'failed', 'limited'].includes(state)
}

export function sleep(...agents: Agent[]): Promise<unknown> {
  return Promise.all(agents.map(({ id }) => call('agents.sleep', { agentId: id })))
}
