// Watches a few files and folders one by one, for what the checkout's own watcher skips: all that Git ignores.
import { statSync, watch, type FSWatcher } from 'node:fs'
import { basename, dirname } from 'node:path'
import { hasCode } from '../../../shared/errors.ts'
import { isInside, realPath } from '../../platform/system/index.ts'

/** A log that is written without a pause must not keep the window reading. */
const SETTLE_MS = 200

interface Options {
  root: string
  /** Absolute paths, which need not exist. Asked again after each change, since a link may lead elsewhere by then. */
  targets: () => string[]
  onChange: () => void
  onError: (error: unknown) => void
}

interface Interest {
  /** Any entry that comes or goes matters. */
  listed: boolean
  /** Entries whose every change matters. */
  names: Set<string>
}

/** A target is watched from each folder above it too, because builds delete whole folders and make them anew. */
function interestsByFolder(root: string, targets: string[]): Map<string, Interest> {
  const interests = new Map<string, Interest>()
  function interestIn(folder: string): Interest {
    const interest = interests.get(folder) ?? { listed: false, names: new Set() }
    interests.set(folder, interest)
    return interest
  }
  for (const target of targets) {
    if (isFolder(target)) interestIn(target).listed = true
    for (let path = target; path !== root; path = dirname(path)) {
      interestIn(dirname(path)).names.add(basename(path))
      if (!isInside(root, path)) break
    }
  }
  return interests
}

function isFolder(path: string): boolean {
  try {
    return statSync(path).isDirectory()
  } catch {
    return false
  }
}

/** Reports once at the start too, for what changed before. Returns how to stop. */
export function watchPaths({ root, targets, onChange, onError }: Options): () => void {
  let watchers: FSWatcher[] = []
  let timer: NodeJS.Timeout | undefined

  function watchFolder(folder: string, { listed, names }: Interest): FSWatcher[] {
    const onEvent = (event: string, name: string | null): void => {
      const matters = name === null || names.has(name) || (listed && event === 'rename')
      if (matters) timer ??= setTimeout(renewAndReport, SETTLE_MS)
    }
    try {
      return [watch(folder, onEvent).on('error', onError)]
    } catch (error) {
      if (!hasCode(error, 'ENOENT', 'ENOTDIR')) onError(error)
      return []
    }
  }

  function renewAndReport(): void {
    timer = undefined
    const earlier = watchers
    watchers = [...interestsByFolder(realPath(root), targets())].flatMap((each) => watchFolder(...each))
    for (const watcher of earlier) watcher.close()
    onChange()
  }

  renewAndReport()
  return () => {
    clearTimeout(timer)
    for (const watcher of watchers) watcher.close()
  }
}
