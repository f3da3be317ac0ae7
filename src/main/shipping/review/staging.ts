import { lstat } from 'node:fs/promises'
import { join } from 'node:path'
import { SpinneyError } from '../../../shared/errors.ts'
import type { FileContent } from '../../../shared/methods/files.ts'
import { contentOf } from '../../checkouts/files/index.ts'
import type { Git } from '../../platform/git/index.ts'
import type { Environment } from '../../platform/system/index.ts'
import { findHunks, type EditableHunk } from './hunks.ts'
import { contentInTree } from './sides.ts'

/** Null unless it is a plain file with no conflict. */
async function indexEntry(
  git: Git,
  checkout: string,
  path: string,
  env?: Environment,
): Promise<{ mode: string; object: string } | null> {
  const entries = await git.fields(
    checkout,
    ['--literal-pathspecs', 'ls-files', '-z', '--stage', '--', path],
    { env },
  )
  const [, mode, object, found] = /^(100\d+) (\w+) 0\t(.*)$/s.exec(entries[0] ?? '') ?? []
  return mode && object && found === path ? { mode, object } : null
}

/** None for a file that is new, deleted, or not text. */
export async function readHunks(
  git: Git,
  checkout: string,
  path: string,
  committed: FileContent | null,
  onDisk: FileContent | null,
): Promise<EditableHunk[]> {
  if (committed?.kind !== 'text' || onDisk?.kind !== 'text') return []
  const entry = await indexEntry(git, checkout, path)
  if (!entry || !(await lstat(join(checkout, path))).isFile()) return []
  const { bytes } = await git.run(checkout, ['cat-file', '--filters', `--path=${path}`, entry.object])
  const staged = await contentOf(path, bytes.length, async () => bytes)
  return staged.kind === 'text'
    ? findHunks({ committed: committed.text, staged: staged.text, onDisk: onDisk.text })
    : []
}

/** The hunk as it was shown, or a refusal. */
export async function requireHunk(
  git: Git,
  checkout: string,
  path: string,
  hunkId: string,
  onDisk: FileContent | null,
): Promise<EditableHunk> {
  const hunks = await readHunks(git, checkout, path, await contentInTree(git, checkout, 'HEAD', path), onDisk)
  const hunk = hunks.find(({ id }) => id === hunkId)
  if (hunk) return hunk
  throw new SpinneyError('file-changed', `${path} has changed since it was shown.`, 'Look at it again.')
}

export function indexText(hunk: EditableHunk, staged: boolean): string {
  const text = hunk.indexWith(staged)
  if (text !== null) return text
  throw new SpinneyError(
    'hunk-overlaps',
    'What is staged reaches beyond this hunk.',
    'Stage or unstage the whole file first.',
  )
}

/** Gives a path in an index this text, through the filters that `git add` would use. */
export async function putInIndex(
  git: Git,
  checkout: string,
  path: string,
  text: string,
  env?: Environment,
): Promise<void> {
  const [entry, object] = await Promise.all([
    indexEntry(git, checkout, path, env),
    git.text(checkout, ['hash-object', '-w', `--path=${path}`, '--stdin'], { input: Buffer.from(text) }),
  ])
  await git.run(checkout, ['update-index', '-z', '--index-info'], {
    env,
    input: `${entry?.mode ?? '100644'} ${object}\t${path}\0`,
  })
}
