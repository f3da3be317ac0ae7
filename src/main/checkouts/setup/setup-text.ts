import { readFile, stat } from 'node:fs/promises'
import { join } from 'node:path'
import { decodeText } from '../../../shared/decode-text.ts'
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
  return decodeText(await readFile(path)).replace(/\r\n?/g, '\n')
}
