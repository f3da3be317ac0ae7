import { readFile, rename, rm, stat, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { SpinneyError } from '../../../shared/errors.ts'
import { MAX_SETUP_BYTES } from '../../../shared/limits.ts'
import { newId } from '../../platform/system/index.ts'
import { parseDotenv, valuesOf, withoutEntries, type Assignment } from './dotenv.ts'

export interface DotenvFile {
  text: string
  entries: Assignment[]
  encoding: 'utf8' | 'utf16le' | 'latin1'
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
  // Whichever it is, writing the text back gives the same bytes.
  const encoding =
    bytes[0] === 0xff && bytes[1] === 0xfe
      ? 'utf16le'
      : Buffer.from(bytes.toString()).equals(bytes)
        ? 'utf8'
        : 'latin1'
  const text = bytes.toString(encoding)
  return { text, encoding, mode: stats.mode, entries: parseDotenv(file, text, lenient) }
}

/** A file's values as a loader reads them; none if there is no such file. */
export async function readDotenvValues(root: string, file: string): Promise<Map<string, string>> {
  return valuesOf((await readDotenv(root, file, true))?.entries ?? [])
}

/** Replaces `path` in one step. A link there is replaced, never written through. */
export async function writeDotenv(
  path: string,
  { text, encoding, mode }: Omit<DotenvFile, 'entries'>,
): Promise<void> {
  const draft = `${path}.${newId()}`
  try {
    await writeFile(draft, text, { encoding, mode, flush: true })
    await rename(draft, path)
  } finally {
    await rm(draft, { force: true })
  }
}

export async function writeWithout(path: string, dotenv: DotenvFile, entries: Assignment[]): Promise<void> {
  if (entries.length > 0) await writeDotenv(path, { ...dotenv, text: withoutEntries(dotenv.text, entries) })
}
