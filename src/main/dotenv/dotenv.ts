// Reads dotenv files as the common loaders do, and keeps each entry's place so that it can be cut out.
import { SpinneyError } from '../../shared/errors.ts'

export interface Entry {
  name: string
  value: string
  /** A loader would fill in another variable, so the text is not the value. */
  expands: boolean
  start: number
  end: number
}

const SKIPPED = /[^\S\r\n]*(?:#[^\r\n]*)?(?:\r\n?|\n|$)/y
const ENTRY =
  /[^\S\r\n]*(?:export[^\S\r\n]+)?([\w.-]+)[^\S\r\n]*(?:=|:(?=\s))[^\S\r\n]*(?:"((?:\\.|[^"\\])*)"|'([^']*)'|`([^`]*)`|(?!["'`\s])([^\r\n]*?)|)(?:(?:(?<=[\s"'`])|[^\S\r\n]+)#[^\r\n]*)?[^\S\r\n]*(?:\r\n?|\n|$)/sy
const ESCAPES: Record<string, string> = { n: '\n', r: '\r', t: '\t', '"': '"', '\\': '\\', $: '$' }
const SECRET_NAME = /KEY|SECRET|TOKEN|PASSW|PASS$|PWD$|CREDENTIAL|PRIVATE|DSN$/i
const PUBLIC_NAME = /PUBLIC|PUBLISHABLE|^(VITE|REACT_APP)_|_(ID|PATH|FILE|TTL|NAME)$/i
const SECRET_VALUE =
  /^(sk[-_]|rk_|gh[pousr]_|github_pat_|glpat-|xox[abps]-|AKIA|AIza|eyJ)|PRIVATE KEY-----|:\/\/[^\s/:]*:[^\s/@]{8,}@/

export const isDotenvName = (path: string): boolean =>
  /(^|\/)(\.env(\.[\w.-]+)?|[\w.-]+\.env|\.dev\.vars)$/.test(path)

export function looksSecret({ name, value }: Entry): boolean {
  return SECRET_VALUE.test(value) || (value.length >= 8 && SECRET_NAME.test(name) && !PUBLIC_NAME.test(name))
}

function matchAt(pattern: RegExp, text: string, start: number): RegExpExecArray | null {
  pattern.lastIndex = start
  return pattern.exec(text)
}

/** A line that it cannot read is an error: guessing could leave part of a key behind. */
export function parseDotenv(file: string, text: string): Entry[] {
  const entries: Entry[] = []
  for (let start = text.startsWith('\ufeff') ? 1 : 0; start < text.length;) {
    const skipped = matchAt(SKIPPED, text, start)
    const match = skipped ?? matchAt(ENTRY, text, start)
    if (!match) {
      const line = text.slice(0, start).split(/\r\n?|\n/).length
      throw new SpinneyError(
        'dotenv-invalid',
        `${file}, line ${line}: this is not NAME=value, or a quote is not closed.`,
        'Mend that line, then try again.',
      )
    }
    const end = start + match[0].length
    if (!skipped) {
      const [, name = '', double, single, backtick, bare = ''] = match
      const written = (double ?? single ?? backtick ?? bare).replace(/\r\n?/g, '\n')
      const value =
        double === undefined
          ? written
          : written.replace(/\\(.)/g, (escape, letter: string) => ESCAPES[letter] ?? escape)
      entries.push({ name, value, start, end, expands: /(?<!\\)\$\{\w/.test(double ?? bare) })
    }
    start = end
  }
  return entries
}

/** The text with a comment in place of each of these entries. */
export function withoutEntries(text: string, entries: Entry[]): string {
  return entries.reduceRight((result, { name, start, end }) => {
    const lineEnd = /\r\n?$|\n$/.exec(text.slice(start, end))?.[0] ?? ''
    return `${result.slice(0, start)}# ${name} is kept by Spinney: see \`spinney secret --help\`${lineEnd}${result.slice(end)}`
  }, text)
}
