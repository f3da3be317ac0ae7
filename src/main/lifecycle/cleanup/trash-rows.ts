import { join } from 'node:path'
import { z } from 'zod'
import { Worktree } from '../../../shared/methods/worktrees.ts'
import { encode, type RecordFormat, type Store } from '../../platform/store/index.ts'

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

const TrashRecord = z.object({
  worktree: Worktree.pick({
    id: true,
    projectId: true,
    path: true,
    branch: true,
    head: true,
    base: true,
    title: true,
    task: true,
    source: true,
    missing: true,
  }),
  /** The branch goes only if it is still at this commit, which was proven held. */
  provenTip: z.string().nullable(),
  deleted: z.array(z.string()),
  keepsSubmodules: z.boolean(),
})
type TrashRecord = z.infer<typeof TrashRecord>

const RECORD: RecordFormat<TrashRecord> = {
  what: 'a deleted worktree, whose files stay in the trash folder,',
  schema: TrashRecord,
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
    .flatMap(({ record: text, ...row }) => {
      const record = store.read(RECORD, text)
      return record ? [{ ...record, ...row }] : []
    })
}

export function saveTrashRow(
  store: Store,
  { id, deletedAt, state: _before, ...record }: TrashRow,
  state: TrashState,
): void {
  store.run('REPLACE INTO trash VALUES (?, ?, ?, ?)', id, state, deletedAt, encode(RECORD, record))
}
