// Linux watches one folder at a time. @parcel/watcher's way of doing that stops for good when a child
// process's signal interrupts its poll, and misses folders that are made inside new ones.
import { lstatSync, watch, type FSWatcher } from 'node:fs'
import { readdir } from 'node:fs/promises'
import { join } from 'node:path'

interface TreeOptions {
  isSkipped: (path: string) => boolean
  onPath: (path: string) => void
  /** A folder that came later cannot be watched. */
  onError: (error: unknown) => void
}

interface Folder {
  watcher: FSWatcher
  children: Map<string, Folder>
  closed: boolean
}

/** A folder that has gone, or is not ours to read, has nothing to report. */
function unlessOutOfReach(error: unknown): undefined {
  if (!['ENOENT', 'ENOTDIR', 'EACCES'].includes((error as NodeJS.ErrnoException).code ?? '')) throw error
}

function close(folder: Folder | undefined): void {
  if (!folder) return
  folder.closed = true
  folder.watcher.close()
  folder.children.forEach(close)
}

/** Reports the paths that change under `root`. Resolves with how to stop. */
export async function watchTree(
  root: string,
  { isSkipped, onPath, onError }: TreeOptions,
): Promise<() => void> {
  function open(path: string): Folder {
    const watcher = watch(path, (kind, name) => {
      if (!name || isSkipped(join(path, name))) return
      onPath(join(path, name))
      if (kind === 'rename') renew(folder, path, name, true).catch(onError)
    })
    const folder: Folder = { watcher: watcher.on('error', onError), children: new Map(), closed: false }
    return folder
  }

  /** Always afresh, since a folder that was deleted and made again may have the same inode. */
  async function renew(parent: Folder, parentPath: string, name: string, isNew: boolean): Promise<void> {
    const path = join(parentPath, name)
    close(parent.children.get(name))
    parent.children.delete(name)
    try {
      if (parent.closed || !lstatSync(path, { throwIfNoEntry: false })?.isDirectory()) return
      const folder = open(path)
      parent.children.set(name, folder)
      await descend(folder, path, isNew)
    } catch (error) {
      unlessOutOfReach(error)
    }
  }

  /** What a new folder holds may have come before its watch began, so it is reported. */
  async function descend(folder: Folder, path: string, isNew: boolean): Promise<void> {
    for (const entry of await readdir(path, { withFileTypes: true })) {
      if (folder.closed) return
      if ((!isNew && !entry.isDirectory()) || isSkipped(join(path, entry.name))) continue
      if (isNew) onPath(join(path, entry.name))
      if (entry.isDirectory() && !folder.children.has(entry.name))
        await renew(folder, path, entry.name, isNew)
    }
  }

  const top = open(root)
  await descend(top, root, false).catch((error: unknown) => {
    close(top)
    throw error
  })
  return () => close(top)
}
