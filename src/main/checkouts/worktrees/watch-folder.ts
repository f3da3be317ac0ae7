import { unwatchFile, watchFile } from 'node:fs'
import { basename, join, relative, sep } from 'node:path'
import { watchTree } from './watch-tree.ts'

const SETTLE_MS = 120
const LOOK_FOR_MISSING_MS = 2000

export interface Skipped {
  /** Relative to the watched folder. */
  paths: string[]
  /** Folders of these names, at any depth. */
  names?: string[]
}

async function subscribe(
  folder: string,
  { paths, names = [] }: Skipped,
  onPath: (path: string) => void,
  onError: (error: unknown) => void,
): Promise<() => unknown> {
  const skipped = new Set(paths.map((path) => join(folder, path, '.')))
  // Spinney's bundle for other machines comes without it.
  const library = process.platform === 'linux' ? null : await import('@parcel/watcher').catch(() => null)
  if (!library) {
    const isSkipped = (path: string): boolean => skipped.has(path) || names.includes(basename(path))
    return watchTree(folder, { isSkipped, onPath, onError })
  }
  const subscription = await library.subscribe(
    folder,
    (error, events) => (error ? onError(error) : events.forEach(({ path }) => onPath(path))),
    {
      ignore: [...skipped, ...names.map((name) => `**/${name}/**`)],
      // Named, so that the library never goes looking for Watchman.
      backend: process.platform === 'darwin' ? 'fs-events' : 'windows',
    },
  )
  // It fails if the folder is gone, and then there is nothing left to stop.
  return () => subscription.unsubscribe().catch(() => {})
}

/**
 * Reports changed paths, relative and with forward slashes, in batches and one batch at a time.
 * Resolves with how to stop.
 */
export async function watchFolder(
  folder: string,
  skipped: Skipped,
  onPaths: (paths: string[]) => Promise<void>,
  onError: (error: unknown) => void,
): Promise<() => Promise<void>> {
  const pending = new Set<string>()
  let timer: NodeJS.Timeout | undefined

  const deliver = async (): Promise<void> => {
    const paths = [...pending]
    pending.clear()
    await onPaths(paths).catch(onError)
    timer = pending.size > 0 ? setTimeout(deliver, SETTLE_MS) : undefined
  }
  const note = (path: string): void => {
    pending.add(relative(folder, path).replaceAll(sep, '/'))
    timer ??= setTimeout(deliver, SETTLE_MS)
  }
  const stop = await subscribe(folder, skipped, note, (error) => {
    onError(error)
    // Nobody knows what changed; the empty path stands for all of it.
    note(folder)
  })
  return async () => {
    clearTimeout(timer)
    pending.clear()
    await stop()
  }
}

/** The system cannot watch a folder that is not there, so it is looked for now and then. Returns how to stop. */
export function watchForReturn(folder: string, onChange: () => void): () => Promise<void> {
  watchFile(folder, { interval: LOOK_FOR_MISSING_MS, persistent: false }, onChange)
  return async () => unwatchFile(folder, onChange)
}
