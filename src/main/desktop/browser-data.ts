import { app, session } from 'electron'
import { BROWSER_PARTITION_PREFIX } from '../../shared/desktop.ts'

const loadedFolders = new Set<string>()
app.on('session-created', ({ storagePath }) => loadedFolders.add(storagePath ?? ''))

/** The host deletes a partition's folder; one that is loaded also holds its cookies in memory. */
export function clearBrowserData(worktreeId: string): void {
  if (![...loadedFolders].some((folder) => folder.endsWith(worktreeId))) return
  session
    .fromPartition(BROWSER_PARTITION_PREFIX + worktreeId)
    .clearData()
    .catch(() => {})
}
