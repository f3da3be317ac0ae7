import { plainText } from './text.ts'

/** Marks every line as someone else's words, so that none can pass for an instruction. */
export function quoted(text: string): string {
  return plainText(text)
    .trimEnd()
    .split(/[\n\u2028\u2029]/)
    .map((line) => `> ${line}`.trimEnd())
    .join('\n')
}

/** A Markdown code block that nothing in the text can end. */
export function fenced(text: string): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2)
  const fence = '`'.repeat(longest + 1)
  return `${fence}\n${text}\n${fence}`
}

export function oneLine(text: string): string {
  return plainText(text).replace(/\s+/g, ' ').trim()
}

export function byteLength(text: string): number {
  return new TextEncoder().encode(text).length
}

/** The start of a text, within a size, saying so if it was cut. */
export function fitted(text: string, maxBytes: number): string {
  const note = '\n\n[The rest was too long, and is left out.]'
  if (byteLength(text) <= maxBytes) return text
  const { read } = new TextEncoder().encodeInto(text, new Uint8Array(maxBytes - note.length))
  return text.slice(0, read) + note
}

/** The end of a log, where its failure usually is. */
export function endOf(log: string, lines: number = 80, chars: number = 8000): string {
  return plainText(log.slice(-chars * 4))
    .trimEnd()
    .split('\n')
    .slice(-lines)
    .join('\n')
    .slice(-chars)
}
