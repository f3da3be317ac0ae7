import { useEffect, useRef, type KeyboardEvent, type ReactNode } from 'react'
import type { Group, Lane } from '../../../shared/methods/groups.ts'
import { listSome } from '../../../shared/text.ts'
import { classes } from '../../ui/classes.ts'
import { StatusIcon, TONES } from '../../ui/status.tsx'
import { describeGate, laneStatus } from './status.ts'

const ROW_PX = 52
/** Left of the rows, for the arrows. */
const GUTTER_PX = 22

/** The plan's order, except that each lane comes after those that it depends on. */
export function inLandingOrder(lanes: Lane[]): Lane[] {
  const ordered = new Set<Lane>()
  function add(lane: Lane): void {
    if (ordered.has(lane)) return
    lanes.filter(({ id }) => lane.dependsOn.includes(id)).forEach(add)
    ordered.add(lane)
  }
  lanes.forEach(add)
  return [...ordered]
}

/** It leaves a row below its middle and enters one above, and swings out further the more rows it passes. */
function arrow(fromRow: number, toRow: number): string {
  const [from, to] = [(fromRow + 0.5) * ROW_PX + 6, (toRow + 0.5) * ROW_PX - 6]
  const [edge, out] = [GUTTER_PX - 2, Math.max(2, 14 - 4 * (toRow - fromRow))]
  return `M${edge},${from} H${out + 6} q-6,0 -6,6 V${to - 6} q0,6 6,6 H${edge} m-3.5,-3 l3.5,3 l-3.5,3`
}

function Row({
  group,
  lane,
  current,
  onSelect,
}: {
  group: Group
  lane: Lane
  current: boolean
  onSelect: () => void
}): ReactNode {
  const button = useRef<HTMLButtonElement>(null)
  useEffect(() => {
    if (!current) return
    button.current?.scrollIntoView({ block: 'nearest' })
    // The focus follows, or two rows would look chosen.
    if (button.current?.closest('ul')?.contains(document.activeElement)) button.current.focus()
  }, [current])
  const status = laneStatus(group, lane)
  const detail =
    lane.blocker || (lane.phase === 'ready' || lane.phase === 'pr' ? describeGate(lane) : lane.agent)
  const after = lane.dependsOn.length > 0 && `After ${listSome(lane.dependsOn)}`
  return (
    <li className="py-px" style={{ height: ROW_PX }}>
      <button
        ref={button}
        type="button"
        aria-current={current}
        title={[lane.title, lane.branch, after, detail].filter(Boolean).join('\n')}
        className="flex size-full flex-col justify-center gap-0.5 rounded-lg border border-transparent px-2.5 text-left hover:bg-raised aria-[current=true]:border-accent aria-[current=true]:bg-raised"
        onClick={onSelect}
      >
        <span className="flex items-center gap-2">
          <StatusIcon status={status} />
          <span className="truncate font-semibold">{lane.title}</span>
        </span>
        <span
          className={classes(
            'truncate pl-5.5 text-xs',
            TONES[status.tone === 'attention' || status.tone === 'failed' ? status.tone : 'muted'],
          )}
        >
          {detail && detail !== status.word ? `${status.word} · ${detail}` : status.word}
        </span>
      </button>
    </li>
  )
}

interface LaneGraphProps {
  group: Group
  /** In landing order. */
  lanes: Lane[]
  current: string
  onSelect: (id: string) => void
}

/** A row for each lane, with an arrow to it from each that it builds on. */
export function LaneGraph({ group, lanes, current, onSelect }: LaneGraphProps): ReactNode {
  const rowOf = (id: string): number => lanes.findIndex((lane) => lane.id === id)
  const arrows = lanes
    .flatMap(({ id, dependsOn }) =>
      dependsOn.map((parent) => ({
        path: arrow(rowOf(parent), rowOf(id)),
        stressed: [id, parent].includes(current),
      })),
    )
    .sort((a, b) => Number(a.stressed) - Number(b.stressed))
  function onKeyDown(event: KeyboardEvent): void {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key]
    const next = step && lanes[rowOf(current) + step]
    if (!next) return
    event.preventDefault()
    onSelect(next.id)
  }
  return (
    <div className="flex min-h-0 flex-1 items-start overflow-y-auto p-1.5">
      {arrows.length > 0 && (
        <svg aria-hidden width={GUTTER_PX} height={lanes.length * ROW_PX} className="shrink-0 fill-none">
          {arrows.map(({ path, stressed }) => (
            <path key={path} d={path} className={stressed ? 'stroke-accent' : 'stroke-muted/60'} />
          ))}
        </svg>
      )}
      <ul aria-label="Lanes" className="min-w-0 flex-1" onKeyDown={onKeyDown}>
        {lanes.map((lane) => (
          <Row
            key={lane.id}
            group={group}
            lane={lane}
            current={lane.id === current}
            onSelect={() => onSelect(lane.id)}
          />
        ))}
      </ul>
    </div>
  )
}
