import { readFile, rename, rm, stat, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { decodeText, encodeLike } from '../../../shared/decode-text.ts'
import { SpinneyError } from '../../../shared/errors.ts'
import { MAX_SETUP_BYTES } from '../../../shared/limits.ts'
import { newId } from '../../platform/system/index.ts'
import { parseDotenv, valuesOf, withoutEntries, type Assignment } from './dotenv.ts'

export interface DotenvFile {
  text: string
  entries: Assignment[]
  /** As it is on disk, to write it back in the same encoding. */
  bytes: Uint8Array
  mode: number
}

/** Null if there is no such file. */
export async function readDotenv(
  root: string,
  file: string,
  lenient: boolean = false,
): Promise<DotenvFile | null> {
  const stats = await stat(join(root, file)).catch(() => null)
  if (!stats?.isFile()) return null
  if (stats.size > MAX_SETUP_BYTES)
    throw new SpinneyError(
      'dotenv-invalid',
      `${file} is larger than the limit of 1 MiB.`,
      'Check that it is a dotenv file.',
    )
  const bytes = await readFile(join(root, file))
  const text = decodeText(bytes)
  if (!bytes.equals(encodeLike(bytes, text)))
    throw new SpinneyError(
      'dotenv-invalid',
      `${file} has bytes that do not fit its byte-order mark.`,
      'Save it again as UTF-8.',
    )
  return { text, bytes, mode: stats.mode, entries: parseDotenv(file, text, lenient) }
}

/** A file's values as a loader reads them; none if there is no such file. */
export async function readDotenvValues(root: string, file: string): Promise<Map<string, string>> {
  return valuesOf((await readDotenv(root, file, true))?.entries ?? [])
}

function encoded(path: string, original: Uint8Array, text: string): Uint8Array {
  try {
    return encodeLike(original, text)
  } catch {
    throw new SpinneyError(
      'dotenv-invalid',
      `${path} is saved in an encoding that cannot hold one of its new values.`,
      'Save it again as UTF-8.',
    )
  }
}

/** Replaces `path` in one step. A link there is replaced, never written through. */
export async function writeDotenv(
  path: string,
  { text, bytes, mode }: Omit<DotenvFile, 'entries'>,
): Promise<void> {
  const draft = `${path}.${newId()}`
  try {
    await writeFile(draft, encoded(path, bytes, text), { mode, flush: true })
    await rename(draft, path)
  } finally {
    await rm(draft, { force: true })
  }
}

export async function writeWithout(path: string, dotenv: DotenvFile, entries: Assignment[]): Promise<void> {
  if (entries.length > 0) await writeDotenv(path, { ...dotenv, text: withoutEntries(dotenv.text, entries) })
}
