import { useState } from 'react'
import type { Lane } from '../../../shared/methods/groups.ts'
import { usePage } from '../navigation/index.ts'
import { isReady } from './status.ts'

interface Selection {
  id: string | undefined
  /** A lane that had landed when it was chosen stays chosen. */
  hadLanded: boolean
  /** Nobody chose it: the selection has moved here from a lane that landed. */
  moved: boolean
}

/** The first that has something for the user to do, or else the first that is still under way. */
function worthALook(lanes: Lane[]): Lane | undefined {
  const open = lanes.filter(({ phase, skipped }) => phase !== 'landed' && !skipped)
  return open.find((lane) => isReady(lane) || lane.needsUser || lane.phase === 'failed') ?? open[0]
}

/** The selection stays where it is while the lanes change, until its lane lands or the user is led to another. */
export function useSelectedLane(lanes: Lane[]): {
  lane: Lane | undefined
  moved: boolean
  select: (id: string) => void
} {
  const find = (id: string | undefined): Lane | undefined => lanes.find((each) => each.id === id)
  const on = (lane: Lane | undefined, moved = false): Selection => ({
    id: lane?.id,
    hadLanded: lane?.phase === 'landed',
    moved,
  })
  const place = usePage()
  const [ledTo, setLedTo] = useState(place)
  const [selection, setSelection] = useState(() => on(find(place.lane) ?? worthALook(lanes) ?? lanes[0]))
  const lane = find(selection.id)
  if (place !== ledTo) {
    setLedTo(place)
    if (find(place.lane)) setSelection(on(find(place.lane)))
  } else if (lane?.phase === 'landed' && !selection.hadLanded) {
    const index = lanes.indexOf(lane)
    setSelection(on(worthALook([...lanes.slice(index), ...lanes.slice(0, index)]) ?? lane, true))
  }
  return { lane, moved: selection.moved, select: (id) => setSelection(on(find(id))) }
}
