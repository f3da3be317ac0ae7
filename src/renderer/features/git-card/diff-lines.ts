import type { FileDiffMetadata } from '@pierre/diffs'
import type { Comment, Side } from '../../../shared/methods/review.ts'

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

/** Where a comment's lines are now: the nearest place with the same text, since the agent may have moved them. */
export function locate({ side, firstLine, line, code }: Comment, lines: Record<Side, string[]>): Spot {
  const [first] = code.split('\n')
  const distance = (index: number): number => Math.abs(index + 1 - firstLine)
  const [nearest] = lines[side]
    .flatMap((text, index) => (text === first ? [index] : []))
    .sort((a, b) => distance(a) - distance(b))
  return { side, line: nearest === undefined ? line : nearest + 1 + line - firstLine }
}
