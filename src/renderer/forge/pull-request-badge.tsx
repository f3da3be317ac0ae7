import type { ReactNode } from 'react'
import type { Worktree } from '../../shared/methods/worktrees.ts'

export function PullRequestBadge(_props: { worktree: Worktree }): ReactNode {
  return null
}
