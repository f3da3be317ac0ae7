import { readFile, stat } from 'node:fs/promises'
import { join } from 'node:path'
import { hasCode, SpinneyError } from '../../../shared/errors.ts'
import { MAX_SETUP_BYTES } from '../../../shared/limits.ts'
import { plainText } from '../../../shared/text.ts'

export function invalidSetup(file: string, line: number | null, cause: string): SpinneyError {
  return new SpinneyError(
    'setup-invalid',
    plainText(`${file}${line === null ? '' : `, line ${line}`}: ${cause.slice(0, 400)}.`),
    'Correct it, then try again.',
  )
}

function decode(bytes: Buffer): string {
  const encoding = { fffe: 'utf-16le', feff: 'utf-16be' }[bytes.toString('hex', 0, 2)] ?? 'utf-8'
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes)
  } catch {
    // What older Windows editors save.
    return new TextDecoder('windows-1252').decode(bytes)
  }
}

/** A file of the main checkout as clean text, however it was saved; null if it is not there. */
export async function readSetupText(root: string, file: string): Promise<string | null> {
  const path = join(root, file)
  const stats = await stat(path).catch((error: unknown) => {
    if (hasCode(error, 'ENOENT', 'ENOTDIR')) return null
    throw error
  })
  if (!stats) return null
  if (!stats.isFile()) throw invalidSetup(file, null, 'it is not a file')
  if (stats.size > MAX_SETUP_BYTES) throw invalidSetup(file, null, 'it is larger than the limit of 1 MiB')
  return decode(await readFile(path)).replace(/\r\n?/g, '\n')
}
