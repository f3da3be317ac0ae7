import { join } from 'node:path'
import type { Worktree } from '../../shared/methods/worktrees.ts'
import type { Store } from '../store/store.ts'

export const cleanupTables = `
  CREATE TABLE preparedFiles (
    worktreeId TEXT PRIMARY KEY REFERENCES worktrees ON DELETE CASCADE,
    files TEXT NOT NULL
  ) STRICT;
  CREATE TABLE trash (id TEXT PRIMARY KEY, state TEXT NOT NULL, deletedAt INTEGER NOT NULL, record TEXT NOT NULL) STRICT;
`

/**
 * Each state is written before its work starts.
 * - `saving`: nothing has been destroyed. A restart drops the copy.
 * - `removing`: the copy is whole. A restart finishes if the folder has been moved aside, and else drops the copy.
 * - `erasing`: only the moved folder's bytes remain to be deleted.
 * - `deleted`: it can be restored.
 * - `restoring`: a restart takes back the half-made checkout.
 * - `restored`: the checkout is back; only its ignored files remain to be put in.
 * - `purging`: the copy is being dropped.
 */
export type TrashState = 'saving' | 'removing' | 'erasing' | 'deleted' | 'restoring' | 'restored' | 'purging'

interface TrashRecord {
  worktree: Pick<
    Worktree,
    'id' | 'projectId' | 'path' | 'branch' | 'head' | 'base' | 'title' | 'task' | 'source' | 'missing'
  >
  /** The branch goes only if it is still at this commit, which was proven held. */
  provenTip: string | null
  deleted: string[]
  keepsSubmodules: boolean
}

export interface TrashRow extends TrashRecord {
  id: string
  state: TrashState
  deletedAt: number
}

export const trashFolder = (home: string, id: string): string => join(home, 'trash', id)
/** Keeps every commit and staged file that the entry needs safe from `git gc`. */
export const trashRef = (id: string): string => `refs/spinney/trash/${id}`

export function trashRows(store: Store): TrashRow[] {
  return store
    .all<Omit<TrashRow, keyof TrashRecord> & { record: string }>(
      'SELECT * FROM trash ORDER BY deletedAt DESC',
    )
    .map(({ record, ...row }) => ({ ...(JSON.parse(record) as TrashRecord), ...row }))
}

export function saveTrashRow(
  store: Store,
  { id, deletedAt, state: _before, ...record }: TrashRow,
  state: TrashState,
): void {
  store.run('REPLACE INTO trash VALUES (?, ?, ?, ?)', id, state, deletedAt, JSON.stringify(record))
}
