import type { FileDiffMetadata } from '@pierre/diffs'
import { shiftOf, type Anchor } from '../../../shared/following-lines.ts'
import type { Side } from '../../../shared/methods/review.ts'

export interface Spot {
  side: Side
  line: number
}

export interface Row extends Spot {
  startsChange: boolean
}

/** The lines that a diff shows, from the top, as its unified view has them. */
export function rowsOf({ hunks }: FileDiffMetadata): Row[] {
  return hunks.flatMap(({ hunkContent, additionStart, deletionStart }) => {
    const next = { before: Math.max(1, deletionStart), after: Math.max(1, additionStart) }
    const take = (side: Side, length: number): Row[] =>
      Array.from({ length }, () => ({ side, line: next[side]++, startsChange: false }))
    return hunkContent.flatMap((part) => {
      if (part.type === 'context') {
        next.before += part.lines
        return take('after', part.lines)
      }
      return [...take('before', part.deletions), ...take('after', part.additions)].map((row, index) => ({
        ...row,
        startsChange: index === 0,
      }))
    })
  })
}

export const sameSpot = (one: Spot, other: Spot | null): boolean =>
  one.side === other?.side && one.line === other.line

/** Where notes go whose line a diff does not show. */
export const TOP: Spot = { side: 'after', line: 0 }

/** The row that commented lines end on now, since the agent may have moved them. */
export function locate(
  { side, line, ...anchor }: Spot & Anchor,
  lines: Record<Side, string[]>,
  rows: Row[],
): Spot {
  const shift = shiftOf(anchor, lines[side])
  const spot = shift === null ? null : { side, line: line + shift }
  return spot && rows.some((row) => sameSpot(row, spot)) ? spot : TOP
}

/** The line of the file on disk that stands for a row: a removed one has the next that is still there. */
export function lineOnDisk(rows: Row[], index: number): number {
  const isOnDisk = ({ side }: Row): boolean => side === 'after'
  return (rows.slice(index).find(isOnDisk) ?? rows.findLast(isOnDisk))?.line ?? 1
}
