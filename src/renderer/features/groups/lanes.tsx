import { GitMerge } from 'lucide-react'
import { useEffect, useState, type ReactNode } from 'react'
import type { Group } from '../../../shared/methods/groups.ts'
import { count } from '../../../shared/text.ts'
import { Button } from '../../ui/button.tsx'
import { SETTLE_MS } from '../../ui/stray-clicks.ts'
import { attempt } from '../../ui/toast.ts'
import { useCommands } from '../commands/index.ts'
import { landAll, LandAllOutcome, useLandAll } from './land-all.tsx'
import { laneActions } from './lane-actions.ts'
import { inLandingOrder, LaneGraph } from './lane-graph.tsx'
import { LanePanel, useHasForge } from './lane-panel.tsx'
import { describeProgress, isReady } from './status.ts'
import { useLandKey } from './use-land-key.ts'
import { useSelectedLane } from './use-selected-lane.ts'

/** False for a moment after the selection has moved by itself, since a key or a click was meant for the lane before. */
function useSettled(movedTo: string | undefined): boolean {
  const [settledOn, setSettledOn] = useState<string>()
  useEffect(() => {
    const timer = setTimeout(() => setSettledOn(movedTo), SETTLE_MS)
    return () => clearTimeout(timer)
  }, [movedTo])
  return movedTo === undefined || movedTo === settledOn
}

/** The lanes at full height, beside the selected one. `below` goes under that one, where it moves nothing. */
export function Lanes({ group, below }: { group: Group; below: ReactNode }): ReactNode {
  const lanes = inLandingOrder(group.lanes)
  const { lane, moved, select } = useSelectedLane(lanes)
  const settled = useSettled(moved ? lane?.id : undefined)
  const hasForge = useHasForge(group)
  const actions = lane ? laneActions(group, lane, hasForge) : []
  const ready = lanes.filter(isReady).length
  const landing = useLandAll((all) => all[group.id] === 'under-way')
  useLandKey(settled ? actions.find(({ id }) => id === 'lane.land')?.run : undefined)
  useCommands([
    ...actions.map((action) => ({ ...action, detail: lane?.title })),
    ready > 0 &&
      !landing && {
        id: 'group.landAll',
        label: 'Land all',
        detail: count(ready, 'ready lane'),
        icon: GitMerge,
        run: () => landAll(group),
      },
  ])
  if (!lane) return null
  return (
    <div className="flex min-h-0 flex-1 gap-2">
      <div className="flex w-72 shrink-0 flex-col rounded-card border border-line bg-card xl:w-88">
        <div className="flex h-12 shrink-0 items-center justify-between gap-2 border-b border-line px-3">
          <p className="truncate text-muted">
            {[describeProgress(group), ready > 0 && `${ready} ready`].filter(Boolean).join(' · ')}
          </p>
          {(ready > 0 || landing) && (
            <Button
              icon={GitMerge}
              busy={landing}
              title="Land the lanes that are ready, in order"
              onClick={() => attempt(() => landAll(group))}
            >
              Land all
            </Button>
          )}
        </div>
        <LaneGraph group={group} lanes={lanes} current={lane.id} onSelect={select} />
        <LandAllOutcome group={group} />
      </div>
      <div className="flex min-w-0 flex-1 flex-col gap-2">
        <LanePanel key={lane.id} group={group} lane={lane} settled={settled} />
        {below}
      </div>
    </div>
  )
}
