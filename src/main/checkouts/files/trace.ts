// Where a file has gone. This is worked out afterwards from what is on disk, so it needs no watch at the time.
import { lstat, readdir, stat } from 'node:fs/promises'
import { join, posix } from 'node:path'
import type { FileIdentity } from '../../../shared/methods/files.ts'
import { diffFiles, lightSnapshotTree, type Git } from '../../platform/git/index.ts'
import { entryInside } from './inside.ts'

/** What editors add to the old file's name while they save. */
const SET_ASIDE = /^(~|\.(bak|old|orig|tmp)|___jb_old___)$/

/** A deleted file's number is soon given to another, so only together with its birth does it tell a file. */
export async function inodeOf(entry: string): Promise<string | null> {
  const stats = await lstat(entry, { bigint: true }).catch(() => null)
  return stats?.birthtimeNs ? `${stats.ino}:${stats.birthtimeNs}` : null
}

/** Where the file is if it, or a folder above it, got another name, or if it moved into a folder nearby. */
async function pathsNearby(checkout: string, path: string): Promise<string[]> {
  const parts = path.split('/')
  const byDepth = parts.map(async (_part, depth) => {
    const folder = parts.slice(0, depth).join('/')
    const names = await readdir(join(checkout, folder)).catch(() => [])
    return names
      .filter((name) => name !== '.git')
      .flatMap((name) => [
        posix.join(folder, name, ...parts.slice(depth + 1)),
        posix.join(folder, name, posix.basename(path)),
      ])
  })
  return (await Promise.all(byDepth)).flat()
}

async function findInode(checkout: string, paths: string[], inode: string | null): Promise<string | null> {
  if (inode === null) return null
  const inodes = await Promise.all(paths.map((path) => inodeOf(join(checkout, path))))
  return paths[inodes.indexOf(inode)] ?? null
}

/** Git also knows a file that was rewritten as it moved, by its likeness, and whether or not that is committed. */
async function findByGit(
  git: Git,
  checkout: string,
  path: string,
  { inode, commit }: FileIdentity,
): Promise<string | null> {
  if (commit === null) return null
  const changes = await diffFiles(git, checkout, [commit, await lightSnapshotTree(git, checkout)])
  const changed = changes.map((change) => change.path)
  const alike = changes.find(({ oldPath }) => oldPath === path)
  return (await findInode(checkout, changed, inode)) ?? alike?.path ?? null
}

export async function traceFile(
  git: Git,
  checkout: string,
  path: string,
  identity: FileIdentity,
): Promise<string | null> {
  const isThere = async (): Promise<boolean> =>
    (await stat(join(checkout, path)).catch(() => null))?.isFile() ?? false
  if (await isThere()) return path
  // It refuses a path that leads out of the checkout.
  entryInside(checkout, path)
  const found =
    (await findInode(checkout, await pathsNearby(checkout, path), identity.inode)) ??
    (await findByGit(git, checkout, path, identity))
  // Some programs save by moving the old file aside and writing a new one.
  if (await isThere()) return path
  if (found?.startsWith(path) && SET_ASIDE.test(found.slice(path.length))) return null
  // A link that leads nowhere is found in its own place.
  return found === path ? null : found
}
