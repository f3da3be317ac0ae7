import { Lock, TriangleAlert } from 'lucide-react'
import type { ReactNode } from 'react'
import type { Worktree } from '../../../shared/methods/worktrees.ts'
import { useHost } from '../../host/queries.ts'
import { Badge } from '../../ui/status.tsx'
import { UnreadMark, useAgents } from '../agents/index.ts'
import { servedPort } from '../apps/index.ts'
import { PullRequestBadge } from '../forge/index.ts'
import { LaneBadge } from '../groups/index.ts'
import { LandingBadge } from '../landing/index.ts'
import { hasFiles } from '../worktrees/index.ts'

export function RowBadges({ worktree }: { worktree: Worktree }): ReactNode {
  // A worktree that has leased no ports runs no app.
  const apps = useHost(
    'apps.list',
    worktree.ports && hasFiles(worktree) ? { worktreeId: worktree.id } : null,
  ).data
  const unread = useAgents(worktree)?.filter((agent) => agent.unread) ?? []
  const troubled = apps?.find(({ trouble }) => trouble)
  const listening = troubled ? undefined : apps?.find(({ state }) => state === 'listening')
  return (
    <>
      <LandingBadge worktree={worktree} />
      <LaneBadge worktree={worktree} />
      <PullRequestBadge worktree={worktree} />
      {worktree.locked && (
        <Badge>
          <Lock className="size-2.5" />
          Locked
        </Badge>
      )}
      {troubled && (
        <Badge tone="attention" title={troubled.trouble?.text}>
          <TriangleAlert className="size-2.5" />
          Port
        </Badge>
      )}
      {listening && (
        <Badge tone="good" title={`${listening.name} is listening`}>
          :{servedPort(listening)}
        </Badge>
      )}
      {unread.length > 0 && <UnreadMark failed={unread.some(({ turn }) => turn === 'failed')} />}
    </>
  )
}
