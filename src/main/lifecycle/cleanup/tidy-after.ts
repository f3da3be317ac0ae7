import { join } from 'node:path'
import { BROWSER_PARTITION_PREFIX } from '../../../shared/desktop.ts'
import { listSome } from '../../../shared/text.ts'
import { reclaimMemorySoon } from '../../../sockets/reclaim.ts'
import type { Foundations } from '../../platform/foundations.ts'
import { draftsOf, keepAsFiles } from '../../platform/settings/index.ts'
import { deleteFolder, isTaken, leaveNews } from '../../platform/system/index.ts'

/** What goes with a worktree, whoever removed it. */
export async function tidyAfter({ terminals, events, home }: Foundations, worktreeId: string): Promise<void> {
  events.emit({ type: 'forgotten', worktreeId })
  await terminals.closeAll(worktreeId)
  reclaimMemorySoon()
  const partition = BROWSER_PARTITION_PREFIX.replace('persist:', '') + worktreeId
  const browserData = join(home, 'window', 'Partitions', partition)
  if (isTaken(browserData)) await deleteFolder(browserData)
}

/** For a worktree that went without Spinney's trash, as by `git worktree remove`. */
export function keepDrafts({ store, home, events }: Foundations, worktreeId: string): void {
  const drafts = draftsOf(store, worktreeId)
  if (drafts.length === 0) return
  const folder = keepAsFiles(home, worktreeId, drafts, ({ deviceId }) => deviceId && `device-${deviceId}`)
  const names = listSome([...new Set(drafts.map(({ path }) => path))])
  const news = `Your unsaved edits to ${names} are kept for 30 days in ${folder}.`
  leaveNews(home, `A worktree was removed outside Spinney. ${news}`)
  events.notice('A worktree was removed outside Spinney', news)
}
