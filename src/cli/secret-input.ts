import { isUtf8 } from 'node:buffer'
import { SpinneyError } from '../shared/errors.ts'
import { MAX_SECRET_BYTES } from '../shared/limits.ts'
import { askUnseen } from './prompt.ts'
import { readInput } from './standard-input.ts'

/** From standard input, never an argument, which other programs and the shell's history can read. */
export async function readValue(name: string): Promise<string> {
  if (process.stdin.isTTY) return askUnseen(`Value of ${name}: `)
  const bytes = await readInput('The value', MAX_SECRET_BYTES + '\r\n'.length, '16 KiB')
  const { decodeText } = await import('../shared/decode-text.ts')
  // Any other reading would be a guess, and a key that is nearly right is worse than none.
  if (!isUtf8(bytes))
    throw new SpinneyError(
      'invalid-input',
      'The value is not UTF-8 text.',
      'Encode it first, with base64 say.',
    )
  return decodeText(bytes).replace(/\r?\n$/, '')
}
