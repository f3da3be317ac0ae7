// Values come from the `dotenv` package. It does not say where an entry stands, so that is found here, to cut it out
// or rewrite it.
import { parse } from 'dotenv'
import { SpinneyError } from '../../../shared/errors.ts'

export interface Assignment {
  name: string
  value: string
  /** A loader would fill in another variable, so the text is not the value. */
  expands: boolean
  /** What follows a `#` with no space before it: a comment to `dotenv`, and more of the value to other loaders. */
  disputedTail: string
  /** It has a backslash that `dotenv` keeps, and that other loaders read as an escape. */
  disputedEscape: boolean
  /** One that follows it on its line, and that loaders agree on. */
  comment: string
  start: number
  end: number
  /** Where the value is written, with its quotes. */
  valueStart: number
  valueEnd: number
  quote: string
}

const SKIPPED = /[^\S\r\n]*(?:#[^\r\n]*)?(?:\r\n?|\n|$)/y
const ENTRY =
  /[^\S\r\n]*(?:export[^\S\r\n]+)?([\w.-]+)[^\S\r\n]*(?:=|:(?=\s))[^\S\r\n]*(?:("(?:\\"|[^"])*"|'(?:\\'|[^'])*'|`(?:\\`|[^`])*`)|([^#\r\n]*?))[^\S\r\n]*(#[^\r\n]*)?(?:\r\n?|\n|$)/dy
const REST_OF_LINE = /[^\r\n]*(?:\r\n?|\n|$)/y
const SECRET_NAME = /KEY|SECRET|TOKEN|PASSW|PASS$|PWD$|CREDENTIAL|PRIVATE|DSN$/i
const PUBLIC_NAME = /PUBLIC|PUBLISHABLE|^(VITE|REACT_APP)_|_(ID|PATH|FILE|TTL|NAME)$/i
const SECRET_VALUE =
  /^(sk[-_]|rk_|gh[pousr]_|github_pat_|glpat-|xox[abps]-|AKIA|AIza|eyJ)|PRIVATE KEY-----|:\/\/[^\s/:]*:[^\s/@]{8,}@/

export const isDotenvName = (path: string): boolean =>
  /(^|\/)(\.env(\.[\w.-]+)?|[\w.-]+\.env|\.dev\.vars)$/.test(path)

export function looksSecret(entry: Pick<Assignment, 'name' | 'value'> & { disputedTail?: string }): boolean {
  const { name } = entry
  const value = entry.value + (entry.disputedTail ?? '')
  return SECRET_VALUE.test(value) || (value.length >= 8 && SECRET_NAME.test(name) && !PUBLIC_NAME.test(name))
}

function matchAt(pattern: RegExp, text: string, start: number): RegExpExecArray | null {
  pattern.lastIndex = start
  return pattern.exec(text)
}

function unreadable(file: string, text: string, start: number): SpinneyError {
  const line = text.slice(0, start).split(/\r\n?|\n/).length
  return new SpinneyError(
    'dotenv-invalid',
    `${file}, line ${line}: this is not NAME=value, or a quote is not closed.`,
    'Mend that line, then try again.',
  )
}

function assignmentOf(match: RegExpExecArray): Assignment {
  const [whole, name = '', quoted = '', bare = '', afterHash = ''] = match
  const end = match.index + whole.length
  const [valueStart, valueEnd] = match.indices?.[2] ?? match.indices?.[3] ?? [end, end]
  const quote = quoted.slice(0, 1)
  const hashTouchesValue = !quote && /\S#/.test(match.input.slice(valueEnd - 1, valueEnd + 1))
  return {
    name,
    value: Object.values(parse(whole))[0] ?? '',
    expands: /(?<!\\)\$\{\w/.test(quote === '"' ? quoted : bare),
    disputedTail: hashTouchesValue ? afterHash : '',
    disputedEscape: quote === '"' && /\\[^nr]/.test(quoted),
    comment: hashTouchesValue ? '' : afterHash,
    start: match.index,
    end,
    valueStart,
    valueEnd,
    quote,
  }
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
    const hasOpenQuote = /^["'`]/.test(entry?.[3] ?? '')
    if (!match || (hasOpenQuote && !lenient)) throw unreadable(file, text, start)
    if (entry) entries.push(assignmentOf(entry))
    start += match[0].length
  }
  return entries
}

/** The text with a comment in place of each of these entries. */
export function withoutEntries(text: string, entries: Assignment[]): string {
  return entries.reduceRight((result, { name, comment, start, end }) => {
    const lineEnd = /\r\n?$|\n$/.exec(text.slice(start, end))?.[0] ?? ''
    const note = `# ${name} is kept by Spinney: see \`spinney secret --help\`${comment && ` ${comment}`}`
    return result.slice(0, start) + note + lineEnd + result.slice(end)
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
function written(name: string, value: string, quote: string): string {
  if (!quote && /^[\w@%+=:,./?-]*$/.test(value)) return value
  if (quote === '"' && !/["\\$`\r\n]/.test(value)) return `"${value}"`
  if (!value.includes("'")) return `'${value}'`
  // `dotenv` takes out no escape, and a shell that reads the file would run these unescaped.
  if (/["$`]|\\\\|\\$/.test(value)) throw unwritable(name)
  return `"${value}"`
}

function unwritable(name: string): SpinneyError {
  return new SpinneyError(
    'dotenv-invalid',
    `The value of ${name} has quotes or backslashes that no dotenv file can hold safely.`,
    'Use a value without them; in a URL, percent-encode them.',
  )
}

/** The text with these values, and every other byte as it was. A name that it lacks is added at the end. */
export function withValues(text: string, entries: Assignment[], values: Map<string, string>): string {
  const edited = entries.reduceRight((result, { name, valueStart, valueEnd, quote }) => {
    const value = values.get(name)
    if (value === undefined) return result
    // Some loaders would take a comment that follows at once for more of the value.
    const gap = !quote && result[valueEnd] === '#' ? ' ' : ''
    return result.slice(0, valueStart) + written(name, value, quote) + gap + result.slice(valueEnd)
  }, text)
  const lineEnd = /\r\n?|\n/.exec(text)?.[0] ?? '\n'
  const added = [...values]
    .filter(([name]) => !entries.some((entry) => entry.name === name))
    .map(([name, value]) => `${name}=${written(name, value, '')}${lineEnd}`)
  const endsOpen = added.length > 0 && /[^\r\n\ufeff]$/.test(edited)
  const result = edited + (endsOpen ? lineEnd : '') + added.join('')
  const readBack = parse(result)
  for (const [name, value] of new Map([...Object.entries(parse(text)), ...values]))
    if (readBack[name] !== value) throw unwritable(name)
  return result
}
