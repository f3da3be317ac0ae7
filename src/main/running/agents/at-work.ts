import type { Agent } from '../../../shared/methods/agents.ts'

/** It is in a turn, or about to start one, so nothing may change the files under it. */
export function isAtWork({ state }: Agent): boolean {
  return ['queued', 'starting', 'working', 'needs-you'].includes(state)
}
