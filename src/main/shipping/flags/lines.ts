import type { ChangedText } from '../../platform/git/index.ts'

/** A longer line is generated, and patterns would be slow on it. */
const MAX_LINE_CHARS = 2000

export interface Line {
  text: string
  number: number
}

export const linesIn = (text: string | null): string[] =>
  (text ?? '').split(/\r\n?|\n/).map((line) => line.trim().slice(0, MAX_LINE_CHARS))

/** The lines that the file has more of than before. One that only moved, or was indented anew, is none of them. */
export function addedLines({ before, after }: Pick<ChangedText, 'before' | 'after'>): Line[] {
  const had = new Map<string, number>()
  for (const text of linesIn(before)) had.set(text, (had.get(text) ?? 0) + 1)
  return linesIn(after).flatMap((text, index) => {
    const left = had.get(text) ?? 0
    had.set(text, left - 1)
    return text && left <= 0 ? [{ text, number: index + 1 }] : []
  })
}
