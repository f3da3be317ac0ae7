import { diff3Merge } from 'node-diff3'
import { hunksBetween, type Hunk } from './line-hunks.ts'
import { formatOf, toEditorText, toFileText } from './text-format.ts'

function overlap(a: Hunk, b: Hunk): boolean {
  const insertAtOnePlace = a.start === b.end && b.start === a.end
  return insertAtOnePlace || (a.start < b.end && b.start < a.end)
}

/** diff3 also calls it a conflict when two edits are only on neighbouring lines. Null if they do overlap. */
function mergeNeighbours(base: string[], mine: string[], theirs: string[]): string[] | null {
  const hunks = [...hunksBetween(base, mine), ...hunksBetween(base, theirs)].sort(
    (a, b) => a.start - b.start || a.end - b.end,
  )
  const parts: string[][] = []
  let previous: Hunk | undefined
  for (const hunk of hunks) {
    if (previous && overlap(previous, hunk)) return null
    parts.push(base.slice(previous?.end ?? 0, hunk.start), hunk.lines)
    previous = hunk
  }
  return [...parts, base.slice(previous?.end ?? 0)].flat()
}

/**
 * Both sides' edits to `base`, with the line ends and byte order mark of `theirs`. Where they overlap, the text has
 * my lines.
 */
export function mergeEdits(base: string, mine: string, theirs: string): { text: string; overlaps: boolean } {
  const format = formatOf(theirs)
  const linesOf = (text: string): string[] => toEditorText(text, format).split('\n')
  let overlaps = false
  const lines = diff3Merge(linesOf(mine), linesOf(base), linesOf(theirs)).flatMap(({ ok, conflict }) => {
    if (!conflict) return ok
    const merged = mergeNeighbours(conflict.o, conflict.a, conflict.b)
    overlaps ||= merged === null
    return merged ?? conflict.a
  })
  return { text: toFileText(lines.join('\n'), format), overlaps }
}
