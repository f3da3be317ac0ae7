// Reads dotenv files as the common loaders do, and keeps each entry's place so that it can be cut out or rewritten.
import { SpinneyError } from '../../../shared/errors.ts'

export interface Assignment {
  name: string
  value: string
  /** A loader would fill in another variable, so the text is not the value. */
  expands: boolean
  start: number
  end: number
  /** Where the value is written, with its quotes. */
  valueStart: number
  valueEnd: number
  quote: string
}

const SKIPPED = /[^\S\r\n]*(?:#[^\r\n]*)?(?:\r\n?|\n|$)/y
const ENTRY =
  /[^\S\r\n]*(?:export[^\S\r\n]+)?([\w.-]+)[^\S\r\n]*(?:=|:(?=\s))[^\S\r\n]*("((?:\\.|[^"\\])*)"|'([^']*)'|`([^`]*)`|(?!["'`\s])([^\r\n]*?)|)(?:(?:(?<=[\s"'`])|[^\S\r\n]+)#[^\r\n]*)?[^\S\r\n]*(?:\r\n?|\n|$)/dsy
const REST_OF_LINE = /[^\r\n]*(?:\r\n?|\n|$)/y
const ESCAPES: Record<string, string> = { n: '\n', r: '\r', t: '\t', '"': '"', '\\': '\\', $: '$', '`': '`' }
const SECRET_NAME = /KEY|SECRET|TOKEN|PASSW|PASS$|PWD$|CREDENTIAL|PRIVATE|DSN$/i
const PUBLIC_NAME = /PUBLIC|PUBLISHABLE|^(VITE|REACT_APP)_|_(ID|PATH|FILE|TTL|NAME)$/i
const SECRET_VALUE =
  /^(sk[-_]|rk_|gh[pousr]_|github_pat_|glpat-|xox[abps]-|AKIA|AIza|eyJ)|PRIVATE KEY-----|:\/\/[^\s/:]*:[^\s/@]{8,}@/

export const isDotenvName = (path: string): boolean =>
  /(^|\/)(\.env(\.[\w.-]+)?|[\w.-]+\.env|\.dev\.vars)$/.test(path)

export function looksSecret({ name, value }: Pick<Assignment, 'name' | 'value'>): boolean {
  return SECRET_VALUE.test(value) || (value.length >= 8 && SECRET_NAME.test(name) && !PUBLIC_NAME.test(name))
}

function matchAt(pattern: RegExp, text: string, start: number): RegExpExecArray | null {
  pattern.lastIndex = start
  return pattern.exec(text)
}

/**
 * A line that it cannot read is an error, since guessing could leave part of a key behind. With `lenient` it is
 * passed over, as the loaders do.
 */
export function parseDotenv(file: string, text: string, lenient: boolean = false): Assignment[] {
  const entries: Assignment[] = []
  for (let start = text.startsWith('\ufeff') ? 1 : 0; start < text.length;) {
    const blank = matchAt(SKIPPED, text, start)
    const entry = blank ? null : matchAt(ENTRY, text, start)
    const match = blank ?? entry ?? (lenient ? matchAt(REST_OF_LINE, text, start) : null)
    if (!match) {
      const line = text.slice(0, start).split(/\r\n?|\n/).length
      throw new SpinneyError(
        'dotenv-invalid',
        `${file}, line ${line}: this is not NAME=value, or a quote is not closed.`,
        'Mend that line, then try again.',
      )
    }
    const end = start + match[0].length
    if (entry) {
      const [, name = '', quoted = '', double, single, backtick, bare = ''] = entry
      const [valueStart, valueEnd] = entry.indices?.[2] ?? [end, end]
      const quote = /^["'`]/.exec(quoted)?.[0] ?? ''
      const written = (double ?? single ?? backtick ?? bare).replace(/\r\n?/g, '\n')
      const value =
        double === undefined
          ? written
          : written.replace(/\\(.)/g, (escape, letter: string) => ESCAPES[letter] ?? escape)
      const expands = /(?<!\\)\$\{\w/.test(double ?? bare)
      entries.push({ name, value, start, end, valueStart, valueEnd, quote, expands })
    }
    start = end
  }
  return entries
}

/** The text with a comment in place of each of these entries. */
export function withoutEntries(text: string, entries: Assignment[]): string {
  return entries.reduceRight((result, { name, start, end }) => {
    const lineEnd = /\r\n?$|\n$/.exec(text.slice(start, end))?.[0] ?? ''
    return `${result.slice(0, start)}# ${name} is kept by Spinney: see \`spinney secret --help\`${lineEnd}${result.slice(end)}`
  }, text)
}

/** What a loader makes of the entries: the last of a name wins, and `${NAME}` is filled in. */
export function valuesOf(entries: Assignment[]): Map<string, string> {
  const values = new Map<string, string>()
  for (const { name, value, expands } of entries)
    values.set(name, expands ? expandReferences(value, values) : value)
  return values
}

/** Fills in `${NAME}` and `${NAME:-fallback}`. An unknown name with no fallback stays as written. */
export function expandReferences(text: string, values: Map<string, string>): string {
  return text.replace(
    /\$\{(\w+)(?::?-([^}]*))?\}/g,
    (written, name: string, fallback: string | undefined) => values.get(name) || (fallback ?? written),
  )
}

/** In the quotes that it had, unless a loader or a shell would then read it as something else. */
function written(value: string, quote: string): string {
  if (!quote && /^[\w@%+=:,./?-]*$/.test(value)) return value
  if (quote === '"' && !/["\\$`\r\n]/.test(value)) return `"${value}"`
  if (!value.includes("'")) return `'${value}'`
  return `"${value.replace(/["\\$`]/g, '\\$&')}"`
}

/** The text with these values, and every other byte as it was. A name that it lacks is added at the end. */
export function withValues(text: string, entries: Assignment[], values: Map<string, string>): string {
  const edited = entries.reduceRight((result, { name, valueStart, valueEnd, quote }) => {
    const value = values.get(name)
    if (value === undefined) return result
    // An empty value may be followed at once by its comment.
    const gap = !quote && result[valueEnd] === '#' ? ' ' : ''
    return result.slice(0, valueStart) + written(value, quote) + gap + result.slice(valueEnd)
  }, text)
  const lineEnd = /\r\n?|\n/.exec(text)?.[0] ?? '\n'
  const added = [...values]
    .filter(([name]) => !entries.some((entry) => entry.name === name))
    .map(([name, value]) => `${name}=${written(value, '')}${lineEnd}`)
  const endsOpen = added.length > 0 && /[^\r\n\ufeff]$/.test(edited)
  return edited + (endsOpen ? lineEnd : '') + added.join('')
}
