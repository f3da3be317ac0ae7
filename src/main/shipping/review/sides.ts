import { lstat, readFile, readlink } from 'node:fs/promises'
import { basename, dirname, join } from 'node:path'
import type { FileContent } from '../../../shared/methods/files.ts'
import { contentOf, resolveInside } from '../../checkouts/files/index.ts'
import { resolveCommit, type Git } from '../../platform/git/index.ts'

const submoduleAt = (commit: string): FileContent => ({ kind: 'text', text: `Submodule at ${commit}\n` })

export async function contentInTree(
  git: Git,
  checkout: string,
  revision: string,
  path: string,
): Promise<FileContent | null> {
  const [entry = ''] = await git.fields(checkout, [
    '--literal-pathspecs',
    'ls-tree',
    '-z',
    '--long',
    revision,
    '--',
    path,
  ])
  const [mode, type, object = '', size] = entry.split(/\s+/)
  if (type === 'commit') return submoduleAt(object)
  if (type !== 'blob') return null
  // Through the filters, or a CRLF checkout or an LFS file would differ from its own last commit.
  const args = mode === '120000' ? ['blob', object] : ['--filters', `--path=${path}`, object]
  return contentOf(path, Number(size), async () => (await git.run(checkout, ['cat-file', ...args])).bytes)
}

/** A link shows as its target, as it does in Git, and is not followed. */
export async function contentOnDisk(git: Git, checkout: string, path: string): Promise<FileContent | null> {
  const name = basename(path)
  const file =
    name === '..' || name === '.git'
      ? resolveInside(checkout, path)
      : join(resolveInside(checkout, dirname(path)), name)
  const stats = await lstat(file).catch(() => null)
  if (stats?.isSymbolicLink()) return { kind: 'text', text: await readlink(file) }
  if (stats?.isFile()) return contentOf(path, stats.size, () => readFile(file))
  const isSubmodule = await lstat(join(file, '.git')).catch(() => null)
  return isSubmodule && submoduleAt((await resolveCommit(git, file, 'HEAD')) ?? '')
}
