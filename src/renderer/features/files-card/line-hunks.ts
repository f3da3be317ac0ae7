import { diffIndices } from 'node-diff3'

/** Lines `start` up to `end`, counted from 0, give way to `lines`. */
export interface Hunk {
  start: number
  end: number
  lines: string[]
}

export function hunksBetween(before: string[], after: string[]): Hunk[] {
  return diffIndices(before, after).map(({ buffer1: [start, length], buffer2Content }) => ({
    start,
    end: start + length,
    lines: buffer2Content,
  }))
}
