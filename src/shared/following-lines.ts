export const MAX_CODE_CHARS = 2000

/** Lines that someone commented on: where they began then, and their text, which may be cut short. */
export interface Anchor {
  firstLine: number
  code: string
}

export const linesOf = (text: string): string[] => text.split(/\r?\n/)

/** How far those lines have moved: to the nearest place that has most of them. Null if the first is gone. */
export function shiftOf({ firstLine, code }: Anchor, lines: string[]): number | null {
  const wanted = code.split('\n')
  const isCut = code.length >= MAX_CODE_CHARS
  const matches = (text: string | undefined, index: number): boolean =>
    isCut && index === wanted.length - 1
      ? Boolean(text?.startsWith(wanted[index] ?? ''))
      : text === wanted[index]
  const places = lines.flatMap((text, start) => {
    if (!matches(text, 0)) return []
    const matching = wanted.filter((_text, index) => matches(lines[start + index], index)).length
    return [{ shift: start + 1 - firstLine, matching }]
  })
  places.sort((a, b) => b.matching - a.matching || Math.abs(a.shift) - Math.abs(b.shift))
  return places[0]?.shift ?? null
}
