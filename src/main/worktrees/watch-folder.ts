import { relative, sep } from 'node:path'
import type { BackendType } from '@parcel/watcher'

/** Named, so that the library never goes looking for Watchman. */
const BACKENDS: Record<string, BackendType> = { linux: 'inotify', darwin: 'fs-events', win32: 'windows' }
const SETTLE_MS = 120

/**
 * Reports changed paths, relative and with forward slashes, in batches and one batch at a time.
 * Resolves with how to stop.
 */
export async function watchFolder(
  folder: string,
  ignore: string[],
  onPaths: (paths: string[]) => Promise<void>,
): Promise<() => Promise<void>> {
  const { subscribe } = await import('@parcel/watcher')
  const pending = new Set<string>()
  let timer: NodeJS.Timeout | undefined

  const deliver = async (): Promise<void> => {
    const paths = [...pending]
    pending.clear()
    await onPaths(paths)
    timer = pending.size > 0 ? setTimeout(deliver, SETTLE_MS) : undefined
  }
  const subscription = await subscribe(
    folder,
    (error, events) => {
      // After an overflow nobody knows what changed; the empty path stands for all of it.
      if (error) pending.add('')
      for (const { path } of events) pending.add(relative(folder, path).replaceAll(sep, '/'))
      timer ??= setTimeout(deliver, SETTLE_MS)
    },
    { ignore, backend: BACKENDS[process.platform] },
  )
  return async () => {
    clearTimeout(timer)
    pending.clear()
    // It fails if the folder is gone, and then there is nothing left to stop.
    await subscription.unsubscribe().catch(() => {})
  }
}
