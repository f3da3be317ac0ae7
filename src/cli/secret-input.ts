import { InvalidArgumentError } from 'commander'
import { SpinneyError } from '../shared/errors.ts'
import { MAX_SECRET_BYTES } from '../shared/limits.ts'
import { askUnseen } from './prompt.ts'

const SECONDS_IN: Record<string, number> = { s: 1, m: 60, h: 3600, d: 86_400 }

export function parseDuration(text: string): number {
  const [, amount, unit = ''] = /^(\d+(?:\.\d+)?)([smhd])$/.exec(text) ?? []
  if (!Number(amount)) throw new InvalidArgumentError('Give a time such as 90s, 30m, 1h or 7d.')
  return Math.ceil(Number(amount) * SECONDS_IN[unit]!)
}

/** From standard input, never an argument, which other programs and the shell's history can read. */
export async function readValue(name: string): Promise<string> {
  if (process.stdin.isTTY) return askUnseen(`Value of ${name}: `)
  let bytes = Buffer.alloc(0)
  for await (const chunk of process.stdin) {
    bytes = Buffer.concat([bytes, chunk as Buffer])
    if (bytes.length > MAX_SECRET_BYTES + 2)
      throw new SpinneyError(
        'invalid-input',
        'The value is longer than the limit of 16 KiB.',
        'Check what you piped in.',
      )
  }
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes).replace(/\r?\n$/, '')
  } catch {
    throw new SpinneyError(
      'invalid-input',
      'The value is not UTF-8 text.',
      'Encode it first, with base64 say.',
    )
  }
}
