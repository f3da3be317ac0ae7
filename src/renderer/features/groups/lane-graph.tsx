import type { ReactNode } from 'react'
import type { Group, Lane } from '../../../shared/methods/groups.ts'
import { classes } from '../../ui/classes.ts'
import { StatusIcon, TONES } from '../../ui/status.tsx'
import { describeGate, laneStatus } from './status.ts'

const NODE = { width: 248, height: 72 }
const GAP = { x: 44, y: 8 }

/** Each lane stands one column to the right of the last that it depends on. */
function layOut(lanes: Lane[]): Map<string, { x: number; y: number }> {
  const depths = new Map<string, number>()
  function depthOf({ id, dependsOn }: Lane): number {
    const depth =
      depths.get(id) ??
      Math.max(0, ...lanes.filter((lane) => dependsOn.includes(lane.id)).map((lane) => depthOf(lane) + 1))
    depths.set(id, depth)
    return depth
  }
  return new Map(
    [...Map.groupBy(lanes, depthOf)].flatMap(([depth, column]) =>
      column.map(
        ({ id }, row) => [id, { x: depth * (NODE.width + GAP.x), y: row * (NODE.height + GAP.y) }] as const,
      ),
    ),
  )
}

export function LaneGraph({
  group,
  current,
  onSelect,
}: {
  group: Group
  current?: string
  onSelect: (id: string) => void
}): ReactNode {
  const places = layOut(group.lanes)
  const at = (id: string): { x: number; y: number } => places.get(id) ?? { x: 0, y: 0 }
  const size = {
    width: Math.max(...[...places.values()].map(({ x }) => x)) + NODE.width,
    height: Math.max(...[...places.values()].map(({ y }) => y)) + NODE.height,
  }
  const edge = (from: string, to: string): string => {
    const [x1, y1, x2, y2] = [
      at(from).x + NODE.width,
      at(from).y + NODE.height / 2,
      at(to).x,
      at(to).y + NODE.height / 2,
    ]
    return `M${x1},${y1} C${x1 + GAP.x / 2},${y1} ${x2 - GAP.x / 2},${y2} ${x2},${y2} m-6,-4 l6,4 l-6,4`
  }
  return (
    <div className="relative" style={size}>
      <svg aria-hidden {...size} className="absolute fill-none stroke-muted">
        {group.lanes.flatMap(({ id, dependsOn }) =>
          dependsOn.map((parent) => <path key={`${parent} ${id}`} d={edge(parent, id)} />),
        )}
      </svg>
      <ul aria-label="Lanes">
        {group.lanes.map((lane) => {
          const status = laneStatus(group, lane)
          const detail =
            lane.blocker || (lane.phase === 'ready' || lane.phase === 'pr' ? describeGate(lane) : lane.agent)
          return (
            <li
              key={lane.id}
              className="absolute"
              style={{ ...NODE, left: at(lane.id).x, top: at(lane.id).y }}
            >
              <button
                type="button"
                aria-current={lane.id === current}
                title={[lane.title, lane.dependsOn.length > 0 && `After ${lane.dependsOn.join(', ')}`, detail]
                  .filter(Boolean)
                  .join('\n')}
                className="flex size-full flex-col justify-center gap-0.5 rounded-card border border-line bg-raised px-2.5 text-left hover:border-muted/50 aria-[current=true]:border-accent"
                onClick={() => onSelect(lane.id)}
              >
                <span className="flex items-center gap-2">
                  <StatusIcon status={status} />
                  <span className="truncate font-semibold">{lane.title}</span>
                </span>
                <span className="truncate text-xs text-muted">{lane.branch}</span>
                <span
                  className={classes(
                    'truncate text-xs',
                    TONES[status.tone === 'attention' || status.tone === 'failed' ? status.tone : 'muted'],
                  )}
                >
                  {detail && detail !== status.word ? `${status.word} · ${detail}` : status.word}
                </span>
              </button>
            </li>
          )
        })}
      </ul>
    </div>
  )
}
