import { CircleDashed, CirclePause, CircleX, FolderX, GitBranch, GitMerge, LoaderCircle } from 'lucide-react'
import { STEP_LABELS } from '../../../shared/kinds.ts'
import { memberName } from '../../../shared/members.ts'
import type { Agent } from '../../../shared/methods/agents.ts'
import type { ChangeSummary, PausedOperation } from '../../../shared/methods/review.ts'
import type { Worktree } from '../../../shared/methods/worktrees.ts'
import { count } from '../../../shared/text.ts'
import type { Status } from '../../ui/status.tsx'
import { isAtWork, mostUrgent, statusOf } from '../agents/index.ts'

export interface WorktreeStatus extends Status {
  detail?: string
  progress?: number | null
}

const PAUSED: Record<PausedOperation, string> = {
  merge: 'Merge paused',
  rebase: 'Rebase paused',
  'cherry-pick': 'Cherry-pick paused',
  revert: 'Revert paused',
}

export function branchLabel({ branch, rebasing, head }: Worktree): string {
  return branch ?? rebasing ?? `Detached at ${head?.slice(0, 7) ?? 'no commit'}`
}

function describeWork(summary?: ChangeSummary): string | undefined {
  if (summary?.uncommitted) return count(summary.uncommitted, 'uncommitted file')
  return summary?.ahead ? `${count(summary.ahead, 'commit')} to merge` : undefined
}

/** The one thing about a worktree that matters now. */
export function worktreeStatus(worktree: Worktree, agents: Agent[], summary?: ChangeSummary): WorktreeStatus {
  const { state, steps, error } = worktree.preparation
  if (state === 'preparing') {
    const step = steps.findLast((each) => each.state === 'running')
    return {
      icon: LoaderCircle,
      tone: 'muted',
      spins: true,
      word: step ? STEP_LABELS[step.name] : 'Preparing',
      detail: worktree.members ? memberName(worktree) : step?.detail,
      progress: step?.progress,
    }
  }
  if (worktree.missing && !worktree.members?.some((member) => member.state !== 'missing'))
    return { icon: FolderX, tone: 'failed', word: 'Missing', detail: 'its folder is gone' }
  if (state === 'failed')
    return {
      icon: CircleX,
      tone: 'failed',
      word: error?.code === 'cancelled' ? 'Setup cancelled' : 'Setup failed',
      detail: memberName(worktree),
    }
  if (summary?.paused && !agents.some(isAtWork))
    return { icon: CirclePause, tone: 'attention', word: PAUSED[summary.paused] }
  const agent = mostUrgent(agents)
  if (summary?.merged && summary.uncommitted === 0 && !agents.some(isAtWork)) {
    return { icon: GitMerge, tone: 'merged', word: `Merged into ${worktree.base}` }
  }
  if (agent) return { ...statusOf(agent), detail: agent.detail || describeWork(summary) }
  if (!worktree.managed) return { icon: GitBranch, tone: 'muted', word: 'Made outside Spinney' }
  return { icon: CircleDashed, tone: 'muted', word: 'No agent', detail: describeWork(summary) }
}
