import { Workflow } from 'lucide-react'
import type { ReactNode } from 'react'
import type { Worktree } from '../../../shared/methods/worktrees.ts'
import { useHost } from '../../host/queries.ts'
import { Badge } from '../../ui/status.tsx'
import { laneStatus } from './status.ts'

/** For a worktree that is a group's lane: its phase. */
export function LaneBadge({ worktree: { id, projectId } }: { worktree: Worktree }): ReactNode {
  const group = useHost('groups.list', { projectId }).data?.find(({ lanes }) =>
    lanes.some(({ worktreeId }) => worktreeId === id),
  )
  const lane = group?.lanes.find(({ worktreeId }) => worktreeId === id)
  // The row itself tells the rest.
  if (!group || !lane || lane.needsUser || lane.phase === 'landed' || lane.phase === 'pr') return null
  const { word, tone } = laneStatus(group, lane)
  return (
    <Badge tone={tone} title={[group.goal, lane.blocker].filter(Boolean).join('\n')}>
      <Workflow className="size-2.5" />
      {word}
    </Badge>
  )
}
