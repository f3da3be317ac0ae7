import { SpinneyError } from '../../../shared/errors.ts'

/** Splits a typed command into arguments. Quotes group words; nothing is expanded, and backslashes stay. */
export function splitCommandLine(line: string): string[] {
  const word = /(?:"[^"]*"|'[^']*'|[^\s"'])+/g
  if (line.replace(word, '').trim()) {
    throw new SpinneyError(
      'invalid-input',
      'The command has a quote that is never closed.',
      'Close it, or remove it.',
    )
  }
  return (line.match(word) ?? []).map((each) => each.replace(/"([^"]*)"|'([^']*)'/g, '$1$2'))
}
