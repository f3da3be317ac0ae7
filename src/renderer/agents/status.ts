import { CircleCheck, CircleHelp, CircleStop, CircleX, Clock, LoaderCircle } from 'lucide-react'
import type { Agent } from '../../shared/methods/agents.ts'
import type { Status } from '../ui/status.tsx'

/** Most urgent first. */
export const AGENT_STATUS: Record<Agent['state'], Status> = {
  'needs-you': { icon: CircleHelp, word: 'Needs you', tone: 'attention' },
  failed: { icon: CircleX, word: 'Failed', tone: 'failed' },
  working: { icon: LoaderCircle, word: 'Working', tone: 'working', spins: true },
  starting: { icon: LoaderCircle, word: 'Starting', tone: 'working', spins: true },
  queued: { icon: Clock, word: 'Queued', tone: 'muted' },
  done: { icon: CircleCheck, word: 'Done', tone: 'good' },
  exited: { icon: CircleStop, word: 'Exited', tone: 'muted' },
}

export function mostUrgent(agents: Agent[]): Agent | undefined {
  const order = Object.keys(AGENT_STATUS)
  return agents.toSorted((a, b) => order.indexOf(a.state) - order.indexOf(b.state))[0]
}

export function isAtWork({ state }: Agent): boolean {
  return state === 'working' || state === 'starting' || state === 'needs-you'
}
