// A hunk is a stretch of the committed file, with what the disk has in its place. To stage, unstage or discard
// it is to put one of those two texts in that stretch, so no patch can land in the wrong place.
import { createHash } from 'node:crypto'
import { diffArrays } from 'diff'
import type { Hunk } from '../../../shared/methods/review.ts'

/** Changes this close together are one hunk. */
const JOIN_WITHIN_LINES = 6
/** Past this a file is staged whole, since comparing would hold up the host. */
const MAX_CHANGED_LINES = 1500

/** Lines from `start` up to `end`, counted from 0. */
interface Span {
  start: number
  end: number
}

interface Change {
  old: Span
  now: Span
}

export interface Texts {
  committed: string
  staged: string
  onDisk: string
}

export interface EditableHunk extends Hunk {
  /** The whole file for the index with this hunk in or out; null if what is staged reaches across its edge. */
  indexWith: (staged: boolean) => string | null
  diskWithout: () => string
}

const linesOf = (text: string): string[] => text.match(/[^\n]*\n|[^\n]+/g) ?? []
const textIn = (lines: string[], { start, end }: Span): string => lines.slice(start, end).join('')
const growth = ({ old, now }: Change): number => now.end - now.start - (old.end - old.start)

function replaced(lines: string[], { start, end }: Span, text: string): string {
  return lines.slice(0, start).join('') + text + lines.slice(end).join('')
}

function changesBetween(before: string[], after: string[], joinWithin: number): Change[] | null {
  const parts = diffArrays(before, after, { maxEditLength: MAX_CHANGED_LINES })
  if (!parts) return null
  const changes: Change[] = []
  let [old, now] = [0, 0]
  for (const { added, removed, count } of parts) {
    const change = {
      old: { start: old, end: (old += added ? 0 : count) },
      now: { start: now, end: (now += removed ? 0 : count) },
    }
    if (!added && !removed) continue
    const last = changes.at(-1)
    if (!last || change.old.start - last.old.end > joinWithin) changes.push(change)
    else [last.old.end, last.now.end] = [old, now]
  }
  return changes
}

/** Where a span of the committed file is in the index. */
function inIndex({ start, end }: Span, staged: Change[]): Span | null {
  const inside = staged.filter(({ old }) => old.start >= start && old.end <= end)
  if (staged.some((change) => !inside.includes(change) && change.old.start < end && change.old.end > start))
    return null
  const sum = (changes: Change[]): number => changes.reduce((total, change) => total + growth(change), 0)
  const shift = sum(staged.filter(({ old }) => old.start < start))
  return { start: start + shift, end: end + shift + sum(inside) }
}

export function findHunks(texts: Texts): EditableHunk[] {
  const [committed, index, disk] = [linesOf(texts.committed), linesOf(texts.staged), linesOf(texts.onDisk)]
  const [changes, stagedChanges] = [
    changesBetween(committed, disk, JOIN_WITHIN_LINES),
    changesBetween(committed, index, 0),
  ]
  if (!changes || !stagedChanges) return []
  return changes.map(({ old, now }) => {
    // With a margin, since among equal lines the staged change may be found a little higher or lower.
    const margin = JOIN_WITHIN_LINES / 2
    const [above, below] = [Math.min(margin, old.start), Math.min(margin, committed.length - old.end)]
    const widened = ({ start, end }: Span): Span => ({ start: start - above, end: end + below })
    const [before, after] = [textIn(committed, widened(old)), textIn(disk, widened(now))]
    const span = inIndex(widened(old), stagedChanges)
    const stagedText = span && textIn(index, span)
    return {
      id: createHash('sha1')
        .update(JSON.stringify([old, before, after]))
        .digest('hex'),
      ...(now.end > now.start
        ? { side: 'after' as const, line: now.end }
        : { side: 'before' as const, line: old.end }),
      staged:
        stagedText === after || texts.staged === texts.onDisk
          ? 'yes'
          : stagedText === before
            ? 'no'
            : 'partly',
      indexWith: (staged) => span && replaced(index, span, staged ? after : before),
      diskWithout: () => replaced(disk, widened(now), before),
    }
  })
}
