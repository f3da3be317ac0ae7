import { join } from 'node:path'
import { BROWSER_PARTITION_PREFIX } from '../../../shared/desktop.ts'
import { reclaimMemorySoon } from '../../../sockets/reclaim.ts'
import type { Foundations } from '../../platform/foundations.ts'
import { deleteFolder, isTaken } from '../../platform/system/index.ts'

/** What goes with a worktree, whoever removed it. */
export async function tidyAfter({ terminals, events, home }: Foundations, worktreeId: string): Promise<void> {
  events.emit({ type: 'forgotten', worktreeId })
  await terminals.closeAll(worktreeId)
  reclaimMemorySoon()
  const partition = BROWSER_PARTITION_PREFIX.replace('persist:', '') + worktreeId
  const browserData = join(home, 'window', 'Partitions', partition)
  if (isTaken(browserData)) await deleteFolder(browserData)
}
