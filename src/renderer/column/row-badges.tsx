import { Lock } from 'lucide-react'
import type { ReactNode } from 'react'
import type { Worktree } from '../../shared/methods/worktrees.ts'
import { useApps } from '../apps/apps.ts'
import { Badge } from '../ui/status.tsx'

export function RowBadges({ worktree }: { worktree: Worktree }): ReactNode {
  const listening = useApps(worktree)?.find(({ state }) => state === 'listening')
  return (
    <>
      {worktree.locked && (
        <Badge>
          <Lock className="size-2.5" />
          Locked
        </Badge>
      )}
      {listening && (
        <Badge tone="good" title={`${listening.name} is listening`}>
          :{listening.port}
        </Badge>
      )}
    </>
  )
}
