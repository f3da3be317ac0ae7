import { CirclePause, FolderX, Layers, Lock, TriangleAlert } from 'lucide-react'
import type { ReactNode } from 'react'
import { appLabel, describeMembers } from '../../../shared/members.ts'
import type { Worktree } from '../../../shared/methods/worktrees.ts'
import { useHost } from '../../host/queries.ts'
import { Badge } from '../../ui/status.tsx'
import { isAtWork, UnreadMark, useAgents } from '../agents/index.ts'
import { servedPort } from '../apps/index.ts'
import { PullRequestBadge } from '../forge/index.ts'
import { LaneBadge } from '../groups/index.ts'
import { LandingBadge } from '../landing/index.ts'
import { hasFiles, useTaskSummary } from '../worktrees/index.ts'

export function PortBadge({ worktree }: { worktree: Worktree }): ReactNode {
  // A worktree that has leased no ports runs no app.
  const apps = useHost(
    'apps.list',
    worktree.ports && hasFiles(worktree) ? { worktreeId: worktree.id } : null,
  ).data
  const troubled = apps?.find(({ trouble }) => trouble)
  const listening = apps?.find(({ state }) => state === 'listening')
  if (troubled)
    return (
      <Badge tone="attention" title={troubled.trouble?.text}>
        <TriangleAlert className="size-2.5" /> {troubled.trouble?.kind === 'outdated' ? 'Restart' : 'Port'}
      </Badge>
    )
  return (
    listening && (
      <Badge tone="good" title={`${appLabel(listening)} is listening`}>
        :{servedPort(listening)}
      </Badge>
    )
  )
}

export function RowBadges({ worktree, compact }: { worktree: Worktree; compact: boolean }): ReactNode {
  const agents = useAgents(worktree) ?? []
  const unread = agents.filter((agent) => agent.unread)
  const paused = useTaskSummary(worktree)?.paused
  const { members = [] } = worktree
  const astray = members.find(({ state }) => state !== 'present')
  return (
    <>
      {/* With no agent at work, the row's status says it. */}
      {paused && agents.some(isAtWork) && (
        <Badge title={`A ${paused} is paused`}>
          <CirclePause className="size-2.5" />
          Paused
        </Badge>
      )}
      {astray && (
        <Badge tone="failed" title={`${astray.name} is ${astray.state}`}>
          <FolderX className="size-2.5" /> {astray.state === 'moved' ? 'Moved' : 'Missing'}
        </Badge>
      )}
      {!astray && compact && members.length > 1 && (
        <Badge title={describeMembers(members)}>
          <Layers className="size-2.5" /> {members.length}
        </Badge>
      )}
      <LandingBadge worktree={worktree} />
      <LaneBadge worktree={worktree} />
      <PullRequestBadge worktree={worktree} />
      {worktree.locked && (
        <Badge>
          <Lock className="size-2.5" />
          Locked
        </Badge>
      )}
      {compact && <PortBadge worktree={worktree} />}
      {unread.length > 0 && <UnreadMark failed={unread.some(({ turn }) => turn === 'failed')} />}
    </>
  )
}
