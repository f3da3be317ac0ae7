import type { ReactNode } from 'react'
import type { Group } from '../../../shared/methods/groups.ts'
import { useCommands } from '../commands/index.ts'
import { laneActions } from './lane-actions.ts'
import { LanePanel, useHasForge } from './lane-panel.tsx'
import { useLandKey } from './use-land-key.ts'

/** One task by several agents, side by side. */
export function Variations({ group }: { group: Group }): ReactNode {
  const shown = group.lanes.filter(({ skipped, worktreeId }) => !skipped || worktreeId)
  const hasForge = useHasForge(group)
  const actions = shown.flatMap((lane) =>
    laneActions(group, lane, hasForge).map((action) => ({
      ...action,
      id: `${action.id}.${lane.id}`,
      detail: lane.branch,
    })),
  )
  useCommands(actions)
  useLandKey(actions.find(({ id }) => id.startsWith('lane.land.'))?.run)
  return (
    <div className="flex min-h-0 flex-1 gap-2 overflow-x-auto">
      {shown.map((lane) => (
        <LanePanel key={lane.id} group={group} lane={lane} />
      ))}
    </div>
  )
}
