import { SpinneyError } from '../shared/errors.ts'
import { readAtMost } from '../shared/read-at-most.ts'
import { count } from '../shared/text.ts'

/** No encoding that is read needs more for a character, with its share of the byte-order mark. */
const MAX_BYTES_PER_CHAR = 4

export function inputTooLong(what: string, limit: string): SpinneyError {
  return new SpinneyError(
    'invalid-input',
    `${what} is longer than the limit of ${limit}.`,
    'Check what you piped in.',
  )
}

/** `what` and `limit` are the words for a refusal. */
export async function readInput(what: string, maxBytes: number, limit: string): Promise<Uint8Array> {
  const bytes = await readAtMost(process.stdin, maxBytes)
  if (!bytes) throw inputTooLong(what, limit)
  return bytes
}

export async function readInputText(what: string, maxChars: number): Promise<string> {
  const limit = count(maxChars, 'character')
  const bytes = await readInput(what, maxChars * MAX_BYTES_PER_CHAR, limit)
  // Loaded on first use, since it would slow every start.
  const { decodeText } = await import('../shared/decode-text.ts')
  const text = decodeText(bytes)
  if (text.length > maxChars)
    throw inputTooLong(
      what,
      /[\u{10000}-\u{10FFFF}]/u.test(text) ? `${limit}, with an emoji counted as two` : limit,
    )
  if (text.includes('\0'))
    throw new SpinneyError(
      'invalid-input',
      `${what} has NUL bytes, so it is binary data, or UTF-16 without a byte-order mark.`,
      'Save it as UTF-8, then try again.',
    )
  return text
}
