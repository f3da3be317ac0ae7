import { createHash } from 'node:crypto'
import { chmod, mkdir, readFile, rename, rm, stat, writeFile } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { SpinneyError } from '../../../shared/errors.ts'
import type { FileContent } from '../../../shared/methods/files.ts'
import { newId } from '../../platform/system/index.ts'
import { contentOf } from './content.ts'
import { resolveInside } from './inside.ts'

function versionOf(content: FileContent): string {
  return createHash('sha256').update(JSON.stringify(content)).digest('hex')
}

export async function readCheckoutFile(
  checkout: string,
  path: string,
): Promise<{ content: FileContent; version: string }> {
  const file = resolveInside(checkout, path)
  const stats = await stat(file).catch(() => null)
  if (!stats?.isFile())
    throw new SpinneyError(
      'file-not-found',
      `There is no file ${path}.`,
      'It may have been moved or deleted.',
    )
  const content = await contentOf(path, stats.size, () => readFile(file))
  return { content, version: versionOf(content) }
}

/** An editor hands back plain newlines, which must not turn into a change on every line. */
function withLineEndingsOf(original: FileContent | undefined, text: string): string {
  const allCrlf =
    original?.kind === 'text' && original.text.includes('\r\n') && !/(?<!\r)\n/.test(original.text)
  return allCrlf ? text.replace(/\r?\n/g, '\r\n') : text
}

export async function writeCheckoutFile(
  checkout: string,
  path: string,
  edited: string,
  version: string | null,
): Promise<{ version: string }> {
  const file = resolveInside(checkout, path)
  const stats = await stat(file).catch(() => null)
  const current = stats ? await readCheckoutFile(checkout, path) : undefined
  if (version !== null && current?.version !== version) {
    throw new SpinneyError(
      'file-changed',
      `${path} has changed on disk since you opened it.`,
      'Overwrite it, or load the new version.',
    )
  }
  const text = withLineEndingsOf(current?.content, edited)
  // Written beside it first, so that a full disk leaves the old content whole.
  const temporary = join(dirname(file), `.spinney-${newId()}`)
  try {
    await mkdir(dirname(file), { recursive: true })
    await writeFile(temporary, text)
    if (stats) await chmod(temporary, stats.mode)
    await rename(temporary, file)
  } finally {
    await rm(temporary, { force: true })
  }
  return { version: versionOf({ kind: 'text', text }) }
}
