import type { AgentChoice } from '../../shared/methods/agents.ts'
import type { Store } from '../store/store.ts'

export const creationTables = `
  CREATE TABLE creations (
    worktreeId TEXT PRIMARY KEY REFERENCES worktrees ON DELETE CASCADE,
    intent TEXT NOT NULL
  ) STRICT;
`

/** Written before the steps it describes, and kept until the worktree is ready. */
export interface Intent {
  /** Null for no agent. */
  agent: AgentChoice | null
  /** Where this attempt makes the branch; null if the branch was there before. */
  madeBranchAt: string | null
  /** This attempt has begun to make the folder. */
  madeFolder: boolean
  lockfilesChanged: boolean
  /** It failed and was handed to the user, so it is never taken back. */
  kept: boolean
  /** Nobody waits for it to be ready, so only a failure is announced. */
  quiet?: boolean
}

export const NEW_INTENT: Intent = {
  agent: null,
  madeBranchAt: null,
  madeFolder: false,
  lockfilesChanged: true,
  kept: false,
}

export function readIntent(store: Store, worktreeId: string): Intent | undefined {
  const row = store.get<{ intent: string }>('SELECT intent FROM creations WHERE worktreeId = ?', worktreeId)
  return row && JSON.parse(row.intent)
}

export function writeIntent(store: Store, worktreeId: string, changes: Partial<Intent>): void {
  store.run(
    'REPLACE INTO creations VALUES (?, ?)',
    worktreeId,
    JSON.stringify({ ...readIntent(store, worktreeId), ...changes }),
  )
}

export function clearIntent(store: Store, worktreeId: string): void {
  store.run('DELETE FROM creations WHERE worktreeId = ?', worktreeId)
}

export function unfinishedCreations(store: Store): string[] {
  return store
    .all<{ worktreeId: string }>('SELECT worktreeId FROM creations')
    .map(({ worktreeId }) => worktreeId)
}
