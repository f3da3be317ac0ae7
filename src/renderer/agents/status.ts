import { CircleCheck, CircleHelp, CircleStop, CircleX, Clock, LoaderCircle, Moon } from 'lucide-react'
import type { Agent } from '../../shared/methods/agents.ts'
import type { Status } from '../ui/status.tsx'

/** Most urgent first. */
const AGENT_STATUS: Record<Agent['state'], Status> = {
  'needs-you': { icon: CircleHelp, word: 'Needs you', tone: 'attention' },
  failed: { icon: CircleX, word: 'Failed', tone: 'failed' },
  working: { icon: LoaderCircle, word: 'Working', tone: 'working', spins: true },
  starting: { icon: LoaderCircle, word: 'Starting', tone: 'working', spins: true },
  queued: { icon: Clock, word: 'Queued', tone: 'muted' },
  done: { icon: CircleCheck, word: 'Done', tone: 'good' },
  exited: { icon: CircleStop, word: 'Exited', tone: 'muted' },
}

export function statusOf({ state, asleep }: Agent): Status {
  return asleep && state === 'exited' ? { icon: Moon, word: 'Asleep', tone: 'muted' } : AGENT_STATUS[state]
}

export function byUrgency(a: Agent, b: Agent): number {
  const order = Object.keys(AGENT_STATUS)
  return order.indexOf(a.state) - order.indexOf(b.state)
}

export function mostUrgent(agents: Agent[]): Agent | undefined {
  return agents.toSorted(byUrgency)[0]
}

export function isAtWork({ state }: Agent): boolean {
  return state === 'working' || state === 'starting' || state === 'needs-you'
}
