import {
  CircleCheck,
  CircleDashed,
  CircleX,
  Clock,
  History,
  Info,
  LoaderCircle,
  TriangleAlert,
} from 'lucide-react'
import {
  CHECKS_WORDS,
  checksStateOf,
  gravestFirst,
  isGrave,
  labelOf,
  reservationsOf,
  type ChecksState,
} from '../../../shared/evidence.ts'
import type { Evidence, Flag } from '../../../shared/methods/evidence.ts'
import type { Status } from '../../ui/status.tsx'

const LOOKS: Record<ChecksState, Omit<Status, 'word'>> = {
  waiting: { icon: Clock, tone: 'muted' },
  checking: { icon: LoaderCircle, tone: 'working', spins: true },
  passed: { icon: CircleCheck, tone: 'good' },
  failed: { icon: CircleX, tone: 'failed' },
  'timed-out': { icon: CircleX, tone: 'failed' },
  void: { icon: History, tone: 'muted' },
  outdated: { icon: History, tone: 'muted' },
  hindered: { icon: TriangleAlert, tone: 'attention' },
  unchecked: { icon: CircleDashed, tone: 'muted' },
  none: { icon: CircleDashed, tone: 'muted' },
}

export function statusFor(state: ChecksState): Status {
  return { ...LOOKS[state], word: CHECKS_WORDS[state] }
}

export function flagStatus(flag: Flag): Status {
  const word = labelOf(flag)
  return isGrave(flag)
    ? { icon: TriangleAlert, tone: 'attention', word }
    : { icon: Info, tone: 'muted', word }
}

/** The one thing to know of a worktree's work, and the words for the rest. A pass never hides a grave flag. */
export function verdictOf(evidence: Evidence): Status & { more: string[] } {
  const state = checksStateOf(evidence)
  const checks = statusFor(state)
  const [gravest] = gravestFirst(evidence.flags ?? [])
  const more = reservationsOf(evidence)
  if (!gravest || !isGrave(gravest) || checks.tone === 'failed' || evidence.activity)
    return { ...checks, more }
  return { ...flagStatus(gravest), more: [...more.slice(1), checks.word] }
}
