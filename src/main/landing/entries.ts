import type { Landing } from '../../shared/methods/landing.ts'
import type { Store } from '../store/store.ts'

export const landingTables = `
  CREATE TABLE landings (
    place INTEGER PRIMARY KEY AUTOINCREMENT,
    worktreeId TEXT NOT NULL UNIQUE REFERENCES worktrees ON DELETE CASCADE,
    projectId TEXT NOT NULL,
    entry TEXT NOT NULL
  ) STRICT;
`

export interface Entry extends Landing {
  squash: boolean
  message?: string
  /** Whoever queued it deals with a failure, so none is sent back by itself. */
  attended: boolean
  /** The merge of `tip` onto the base's commit `onto`. It is written before the base moves to it. */
  candidate: { onto: string; commit: string } | null
  /** The tree, and the commands, that the checks passed on. */
  passed: string | null
  /** The base is protected, so the forge does the merge. */
  onForge: boolean
  /** It was put in the forge's own merge queue. */
  handedOver?: boolean
}

export function findEntry(store: Store, worktreeId: string): Entry | undefined {
  const row = store.get<{ entry: string }>('SELECT entry FROM landings WHERE worktreeId = ?', worktreeId)
  return row && JSON.parse(row.entry)
}

/** In the order they were queued. */
export function entriesOf(store: Store, projectId: string): Entry[] {
  return store
    .all<{ entry: string }>('SELECT entry FROM landings WHERE projectId = ? ORDER BY place', projectId)
    .map(({ entry }) => JSON.parse(entry))
}

/** At the end of the queue, in place of the worktree's last one. */
export function appendEntry(store: Store, entry: Entry): void {
  store.run(
    'REPLACE INTO landings (worktreeId, projectId, entry) VALUES (?, ?, ?)',
    entry.worktreeId,
    entry.projectId,
    JSON.stringify(entry),
  )
}

export function saveEntry(store: Store, entry: Entry): void {
  store.run('UPDATE landings SET entry = ? WHERE worktreeId = ?', JSON.stringify(entry), entry.worktreeId)
}

export function removeEntry(store: Store, worktreeId: string): void {
  store.run('DELETE FROM landings WHERE worktreeId = ?', worktreeId)
}

export function toLanding({
  squash,
  message,
  attended,
  candidate,
  passed,
  onForge,
  handedOver,
  ...landing
}: Entry): Landing {
  return landing
}
