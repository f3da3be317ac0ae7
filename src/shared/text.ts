const ESCAPE_SEQUENCE = /\x1b(?:\[[0-?]*[ -/]*[@-~]|[\]PX^_][^\x07\x1b]*(?:\x07|\x1b\\)|[ -/]*[0-~])/g
const CONTROL_CHARACTER = /[\x00-\x08\x0b-\x1f\x7f-\x9f]/g

/** Text that is safe to print or paste into a terminal: tabs and newlines stay, control codes go. */
export function plainText(text: string): string {
  return text.replace(/\r\n?/g, '\n').replace(ESCAPE_SEQUENCE, '').replace(CONTROL_CHARACTER, '')
}

/** The first line that holds anything, cut to fit a title. */
export function firstLine(text: string, most: number = 200): string {
  const line = plainText(text).trim().split('\n', 1)[0] ?? ''
  return line.length > most ? `${line.slice(0, most - 1)}…` : line
}

export function count(amount: number, noun: string, plural: string = `${noun}s`): string {
  return `${amount.toLocaleString('en-US')} ${amount === 1 ? noun : plural}`
}

/** "0.4 seconds", "12 seconds" or "3.5 minutes"; or, `short`, "12 s" and "3.5 min". */
export function duration(ms: number, { short = false } = {}): string {
  const [amount, unit, abbreviation] =
    ms >= 60_000 ? [ms / 60_000, 'minute', 'min'] : [ms / 1000, 'second', 's']
  const rounded = Number(amount.toFixed(amount < 10 ? 1 : 0))
  return short ? `${rounded} ${abbreviation}` : count(rounded, unit)
}

export function formatBytes(bytes: number): string {
  const units = ['B', 'kB', 'MB', 'GB', 'TB']
  const power = Math.min(units.length - 1, Math.floor(Math.log10(Math.max(1, bytes)) / 3))
  const value = bytes / 1000 ** power
  return `${value.toFixed(power > 0 && value < 10 ? 1 : 0)} ${units[power]}`
}

/** The first few names, and how many were left out. */
export function listSome(names: string[], most: number = 5): string {
  const rest = names.length - most
  return names.slice(0, most).join(', ') + (rest > 0 ? ` and ${rest} more` : '')
}

/** Spells out the characters that could hide or reorder part of a command that is shown for approval. */
export function revealed(text: string): string {
  return text.replace(/(?![\n\t])[\p{Cc}\p{Cf}]/gu, (hidden) => `\\u{${hidden.codePointAt(0)?.toString(16)}}`)
}
