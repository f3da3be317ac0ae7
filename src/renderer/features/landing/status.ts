import { CircleSlash, CircleX, Clock, GitMerge, LoaderCircle, Pause, TriangleAlert } from 'lucide-react'
import { isOver } from '../../../shared/kinds.ts'
import type { Landing } from '../../../shared/methods/landing.ts'
import type { Status } from '../../ui/status.tsx'

export const LANDING_STATUS: Record<Landing['state'], Status> = {
  queued: { icon: Clock, tone: 'muted', word: 'Queued' },
  testing: { icon: LoaderCircle, tone: 'working', word: 'Testing', spins: true },
  waiting: { icon: Pause, tone: 'attention', word: 'Waiting' },
  landed: { icon: GitMerge, tone: 'merged', word: 'Landed' },
  conflict: { icon: TriangleAlert, tone: 'attention', word: 'Conflict' },
  'checks-failed': { icon: CircleX, tone: 'failed', word: 'Checks failed' },
  failed: { icon: CircleX, tone: 'failed', word: 'Not landed' },
  cancelled: { icon: CircleSlash, tone: 'muted', word: 'Cancelled' },
}

/** The agent that wrote the branch can mend it. */
export function isForAgent({ state }: Landing): boolean {
  return state === 'conflict' || state === 'checks-failed'
}

/** A joint landing that has stopped half-way says so first. */
export function landingStatus({ state, members }: Landing): Status {
  const isHalfLanded =
    state !== 'landed' && isOver({ state }) && members?.some(({ result }) => result === 'landed')
  return isHalfLanded
    ? { icon: TriangleAlert, tone: 'attention', word: 'Landed in part' }
    : LANDING_STATUS[state]
}
