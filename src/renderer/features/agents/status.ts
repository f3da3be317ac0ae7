import {
  CircleCheck,
  CircleHelp,
  CircleStop,
  CircleX,
  Clock,
  Hourglass,
  LoaderCircle,
  Moon,
} from 'lucide-react'
import type { Agent } from '../../../shared/methods/agents.ts'
import type { Status } from '../../ui/status.tsx'

/** Most urgent first. */
const AGENT_STATUS: Record<Agent['state'], Status> = {
  'needs-you': { icon: CircleHelp, word: 'Needs you', tone: 'attention' },
  failed: { icon: CircleX, word: 'Failed', tone: 'failed' },
  limited: { icon: Hourglass, word: 'Usage limit', tone: 'attention' },
  working: { icon: LoaderCircle, word: 'Working', tone: 'working', spins: true },
  starting: { icon: LoaderCircle, word: 'Starting', tone: 'working', spins: true },
  queued: { icon: Clock, word: 'Queued', tone: 'muted' },
  done: { icon: CircleCheck, word: 'Done', tone: 'good' },
  exited: { icon: CircleStop, word: 'Exited', tone: 'muted' },
}

/** A program that ended with its turn failed has crashed, which the inbox too calls a failure. */
function shownState({ state, turn, asleep }: Agent): Agent['state'] {
  return state === 'exited' && turn === 'failed' && !asleep ? 'failed' : state
}

export function statusOf(agent: Agent): Status {
  if (agent.asleep && agent.state === 'exited') return { icon: Moon, word: 'Asleep', tone: 'muted' }
  return AGENT_STATUS[shownState(agent)]
}

export function byUrgency(a: Agent, b: Agent): number {
  const order = Object.keys(AGENT_STATUS)
  return order.indexOf(shownState(a)) - order.indexOf(shownState(b))
}

export function mostUrgent(agents: Agent[]): Agent | undefined {
  return agents.toSorted(byUrgency)[0]
}

export function isAtWork({ state }: Agent): boolean {
  return state === 'working' || state === 'starting' || state === 'needs-you'
}
