import type { Activity } from '../../../shared/methods/evidence.ts'
import type { Worktree } from '../../../shared/methods/worktrees.ts'
import type { Setup } from '../../checkouts/setup/index.ts'
import type { HeavyRequest } from '../../platform/heavy/index.ts'

/** One request to check a worktree. */
export interface Job {
  worktree: Worktree
  setup: Setup
  /** Earlier results do not count. */
  again: boolean
  limitMs: number
  urgent: HeavyRequest['urgent']
  signal: AbortSignal
  show: (activity: Partial<Activity>) => void
}

export function requestFor({ worktree, urgent, signal, show }: Job, label: string): HeavyRequest {
  return { label, worktree, urgent, signal, onWait: (detail) => show({ detail, waiting: true }) }
}
