import type { ReactNode } from 'react'
import type { Worktree } from '../../../shared/methods/worktrees.ts'
import { Badge, StatusIcon } from '../../ui/status.tsx'
import { pullRequestStatus } from './status.ts'
import { useForge } from './use-forge.ts'

export function PullRequestBadge({ worktree }: { worktree: Worktree }): ReactNode {
  const pull = useForge(worktree.projectId)?.pullRequests[worktree.id]
  if (!pull) return null
  const status = pullRequestStatus(pull)
  return (
    <Badge tone={status.tone} title={status.word}>
      <StatusIcon status={status} className="size-3" />#{pull.number}
      {status.tone === 'failed' ? ' failed' : <span className="sr-only"> {status.word}</span>}
    </Badge>
  )
}
