import { createHash } from 'node:crypto'
import { readFileSync, renameSync, statSync } from 'node:fs'
import { chmod, mkdir, readFile, rm, stat, writeFile } from 'node:fs/promises'
import { dirname } from 'node:path'
import type { Output } from '../../../shared/contract.ts'
import { SpinneyError } from '../../../shared/errors.ts'
import type { FileContent, SavedFile } from '../../../shared/methods/files.ts'
import { contentOf } from './content.ts'
import { noSuchFile } from './entries.ts'
import type { Located } from './locate.ts'
import { temporaryBeside } from './move.ts'
import { inodeOf } from './trace.ts'

function versionOf(content: FileContent): string {
  return createHash('sha256').update(JSON.stringify(content)).digest('hex')
}

export async function savedAs({ worktree, entry }: Located, content: FileContent): Promise<SavedFile> {
  return { version: versionOf(content), identity: { inode: await inodeOf(entry), commit: worktree.head } }
}

export async function readCheckoutFile(located: Located): Promise<Output<'files.read'>> {
  const { path, file, owner, worktree } = located
  const stats = await stat(file).catch(() => null)
  if (!stats?.isFile()) throw noSuchFile(path)
  const content = await contentOf(path, stats.size, () => readFile(file))
  return { ...(await savedAs(located, content)), content, linkedToMain: owner.id !== worktree.id }
}

/** An editor hands back plain newlines, which must not turn into a change on every line. */
function withLineEndingsOf(original: FileContent | undefined, text: string): string {
  const allCrlf =
    original?.kind === 'text' && original.text.includes('\r\n') && !/(?<!\r)\n/.test(original.text)
  return allCrlf ? text.replace(/\r?\n/g, '\r\n') : text
}

function stillHolds(file: string, text: string): boolean {
  const bytes = Buffer.from(text)
  return statSync(file, { throwIfNoEntry: false })?.size === bytes.length && readFileSync(file).equals(bytes)
}

function changedOnDisk(path: string): SpinneyError {
  return new SpinneyError(
    'file-changed',
    `${path} changed on disk just before it was to be saved.`,
    'Look at the change, then save again.',
  )
}

/**
 * The text is written beside the file and then takes its place, so a full disk leaves the old content whole. That
 * also parts it from its hard links, as it must: through one, a save would change a package store that others share.
 */
export async function writeCheckoutFile(
  located: Located,
  edited: string,
  version: string | null,
): Promise<SavedFile> {
  const { path, file } = located
  const stats = await stat(file).catch(() => null)
  const current = stats ? await readCheckoutFile(located) : undefined
  if (version !== null && current?.version !== version) throw changedOnDisk(path)
  const shown = version !== null && current?.content.kind === 'text' ? current.content.text : null
  const text = withLineEndingsOf(current?.content, edited)
  const temporary = temporaryBeside(file)
  try {
    await mkdir(dirname(file), { recursive: true })
    // The mode is given at once, so that a private file is never readable. The umask may have narrowed it.
    await writeFile(temporary, text, { mode: stats?.mode, flush: true })
    if (stats) await chmod(temporary, stats.mode)
    // Agents take no lock, so nothing is awaited between this last look and the replacement.
    if (shown !== null && !stillHolds(file, shown)) throw changedOnDisk(path)
    renameSync(temporary, file)
  } finally {
    await rm(temporary, { force: true })
  }
  return savedAs(located, { kind: 'text', text })
}
