import { plainText } from '../shared/text.ts'

const STYLES = { bold: 1, dim: 2, red: 31, green: 32, yellow: 33 }

/** Text from a repository, a task or an agent, on one line and with no control codes. */
export function safe(text: string): string {
  return plainText(text).replace(/\s*[\n\t]\s*/g, ' ')
}

export function styled(
  style: keyof typeof STYLES,
  text: string,
  stream: NodeJS.WriteStream = process.stdout,
): string {
  return stream.isTTY && !process.env.NO_COLOR ? `\x1b[${STYLES[style]}m${text}\x1b[0m` : text
}

let machine: string | undefined

export function aimHintsAt(name: string): void {
  machine = name
}

/** For Spinney's own sentences. With `--on`, a command that one suggests must not act on this machine when it is pasted. */
export function aimed(text: string): string {
  return machine
    ? text.replace(/(^|`|: )spinney (?!remote |--on )(?=[a-z])/g, `$1spinney --on ${machine} `)
    : text
}

/** Columns under a heading on a terminal; tab-separated lines in a pipe. `empty` is for the terminal alone. */
export function table(heading: string[], cells: (string | number)[][], empty: string = ''): string {
  const rows = cells.map((row) => row.map((cell) => safe(String(cell))))
  if (!process.stdout.isTTY) return rows.map((row) => row.join('\t')).join('\n')
  if (rows.length === 0) return aimed(empty)
  const widths = heading.map((title, column) =>
    Math.max(title.length, ...rows.map((row) => row[column]?.length ?? 0)),
  )
  const line = (row: string[]): string =>
    row
      .map((cell, column) => cell.padEnd(widths[column] ?? 0))
      .join('  ')
      .trimEnd()
  return [styled('dim', line(heading)), ...rows.map(line)].join('\n')
}

export function warn(message: string): void {
  process.stderr.write(`${styled('yellow', 'warning:', process.stderr)} ${aimed(plainText(message))}\n`)
}
