import type { Store } from '../../platform/store/index.ts'

export interface MergedPull {
  number: number
  head: string
  mergeCommit: string
}

export function recordMergedPull(
  store: Store,
  projectId: string,
  { number, head, mergeCommit }: MergedPull,
): void {
  store.run('REPLACE INTO mergedPulls VALUES (?, ?, ?, ?)', projectId, number, head, mergeCommit)
}

export function mergedPullsOf(store: Store, projectId: string): MergedPull[] {
  return store.all<MergedPull>(
    'SELECT * FROM mergedPulls WHERE projectId = ? ORDER BY rowid DESC LIMIT 500',
    projectId,
  )
}
