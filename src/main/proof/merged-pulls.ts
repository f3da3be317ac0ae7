import type { Store } from '../store/store.ts'

/** It outlives the worktree, since the branch may too. */
export const mergedPullTables = `
  CREATE TABLE mergedPulls (
    projectId TEXT NOT NULL,
    number INTEGER NOT NULL,
    head TEXT NOT NULL,
    mergeCommit TEXT NOT NULL,
    PRIMARY KEY (projectId, number)
  ) STRICT;
`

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
