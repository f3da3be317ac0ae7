import {
  CircleCheck,
  CircleHelp,
  CirclePause,
  CircleSlash,
  CircleStop,
  CircleX,
  Clock,
  GitMerge,
  GitPullRequest,
  ListTodo,
  LoaderCircle,
} from 'lucide-react'
import type { Group, Lane } from '../../../shared/methods/groups.ts'
import type { Status } from '../../ui/status.tsx'

const working = (word: string): Status => ({ icon: LoaderCircle, word, tone: 'working', spins: true })

const PHASES: Record<Lane['phase'], Status> = {
  queued: { icon: Clock, word: 'Queued', tone: 'muted' },
  plan: working('Plan'),
  implement: working('Implement'),
  check: working('Check'),
  review: working('Review'),
  pr: { icon: GitPullRequest, word: 'Pull request', tone: 'good' },
  ready: { icon: CircleCheck, word: 'Ready', tone: 'good' },
  landed: { icon: GitMerge, word: 'Landed', tone: 'merged' },
  failed: { icon: CircleX, word: 'Failed', tone: 'failed' },
}

export const GROUP_STATUS: Record<Group['state'], Status> = {
  planning: working('Planning'),
  proposed: { icon: CircleHelp, word: 'Approve the plan', tone: 'attention' },
  planned: { icon: ListTodo, word: 'In the backlog', tone: 'muted' },
  running: working('Running'),
  waiting: { icon: CircleHelp, word: 'Waits for you', tone: 'attention' },
  paused: { icon: CirclePause, word: 'Interrupted', tone: 'attention' },
  stopped: { icon: CircleStop, word: 'Stopped', tone: 'muted' },
  failed: PHASES.failed,
  done: { icon: CircleCheck, word: 'Done', tone: 'good' },
}

export function laneStatus({ state }: Group, { phase, skipped, needsUser, sent }: Lane): Status {
  if (skipped) return { icon: CircleSlash, word: 'Skipped', tone: 'muted' }
  if (needsUser) return { icon: CircleHelp, word: 'Needs you', tone: 'attention' }
  const status = sent && phase === 'ready' ? working('On its way') : PHASES[phase]
  return status.spins && state !== 'running'
    ? { icon: CirclePause, word: status.word, tone: 'muted' }
    : status
}

export function describeGate({ checks, verdict }: Lane): string {
  const checked =
    checks && { passed: 'Checks passed', failed: 'Checks failed', none: 'No checks configured' }[checks]
  return [checked, verdict && (verdict === 'approve' ? 'approved' : 'no verdict')].filter(Boolean).join(' · ')
}

/** It waits only for the user's word to land. */
export function isReady({ phase, sent }: Lane): boolean {
  return (phase === 'ready' || phase === 'pr') && !sent
}

export function describeProgress({ lanes }: Group): string {
  const counted = lanes.filter(({ skipped }) => !skipped)
  if (counted.length === 0) return ''
  return `${counted.filter(({ phase }) => phase === 'landed').length} of ${counted.length} landed`
}
