import { createHash } from 'node:crypto'
import { createReadStream } from 'node:fs'
import { lstat } from 'node:fs/promises'
import { basename, dirname, join } from 'node:path'
import pLimit from 'p-limit'
import type { Scope } from '../../../shared/methods/review.ts'
import type { Worktree } from '../../../shared/methods/worktrees.ts'
import { resolveInside } from '../../checkouts/files/index.ts'
import type { Store } from '../../platform/store/index.ts'
import type { Range } from './range.ts'

const reads = pLimit(16)

/** `<what the file system says> <hash>`. While the first is as in `known`, the file is not read. */
async function versionOf(
  checkout: string,
  path: string,
  { from, to }: Range,
  known: string = '',
): Promise<string> {
  if (to !== null) return `- ${from}..${to}`
  const file = join(resolveInside(checkout, dirname(path)), basename(path))
  const stats = await lstat(file).catch(() => null)
  if (!stats?.isFile()) return `- ${stats?.mtimeMs ?? 'deleted'}`
  const stamp = [stats.ino, stats.size, stats.ctimeMs].join()
  if (known.startsWith(`${stamp} `)) return known
  const hash = createHash('sha1')
  for await (const chunk of createReadStream(file)) hash.update(chunk)
  return `${stamp} ${hash.digest('hex')}`
}

function unmark(store: Store, { id }: Worktree, scope: Scope, path: string): void {
  store.run('DELETE FROM viewedFiles WHERE worktreeId = ? AND scope = ? AND path = ?', id, scope, path)
}

/** What an agent has written since the files were shown has not been looked at. */
export async function untouchedSince(time: number, checkout: string, paths: string[]): Promise<string[]> {
  const stats = await reads.map(paths, (path) => lstat(join(checkout, path)).catch(() => null))
  // A time in the future is another clock's, and says nothing.
  const isTouched = (changedAt: number = 0): boolean => changedAt > time + 1 && changedAt <= Date.now() + 1
  return paths.filter((_path, index) => !isTouched(stats[index]?.ctimeMs))
}

export async function setViewed(
  store: Store,
  worktree: Worktree,
  scope: Scope,
  range: Range,
  paths: string[],
  /** Null takes the marks off. */
  viewedAt: number | null,
): Promise<void> {
  const versions = viewedAt ? await reads.map(paths, (path) => versionOf(worktree.path, path, range)) : []
  const asSeen = new Set(
    viewedAt && range.to === null ? await untouchedSince(viewedAt, worktree.path, paths) : paths,
  )
  store.transaction(() => {
    for (const [index, path] of paths.entries()) {
      const version = versions[index]
      if (version && asSeen.has(path))
        store.run('REPLACE INTO viewedFiles VALUES (?, ?, ?, ?)', worktree.id, scope, path, version)
      else unmark(store, worktree, scope, path)
    }
  })
}

/** The paths whose mark still holds. The other marks are dropped. */
export async function stillViewed(
  store: Store,
  worktree: Worktree,
  scope: Scope,
  range: Range,
): Promise<Set<string>> {
  const sql = 'SELECT path, version FROM viewedFiles WHERE worktreeId = ? AND scope = ?'
  const viewed = new Set<string>()
  await reads.map(
    store.all<{ path: string; version: string }>(sql, worktree.id, scope),
    async ({ path, version }) => {
      const now = await versionOf(worktree.path, path, range, version).catch(() => '')
      if (now.split(' ')[1] === version.split(' ')[1]) viewed.add(path)
      else unmark(store, worktree, scope, path)
    },
  )
  return viewed
}
