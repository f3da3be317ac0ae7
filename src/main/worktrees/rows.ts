import { randomBytes } from 'node:crypto'
import type { Preparation, Source } from '../../shared/methods/worktrees.ts'
import type { Store } from '../store/store.ts'
import type { KnownCheckout } from '../system/checkout-environment.ts'
import { isUntrustedFork } from './forks.ts'

export const worktreeTables = `
  CREATE TABLE worktrees (
    id TEXT PRIMARY KEY,
    projectId TEXT NOT NULL REFERENCES projects,
    path TEXT NOT NULL,
    branch TEXT,
    base TEXT NOT NULL,
    title TEXT NOT NULL,
    task TEXT NOT NULL,
    managed INTEGER NOT NULL,
    pinned INTEGER NOT NULL,
    preparation TEXT NOT NULL,
    createdAt INTEGER NOT NULL,
    source TEXT,
    UNIQUE (projectId, path)
  ) STRICT;
`

/** What Git does not know about a checkout. `branch` is the last one seen there. */
export interface WorktreeRow {
  id: string
  projectId: string
  path: string
  branch: string | null
  base: string
  title: string
  task: string
  managed: boolean
  pinned: boolean
  preparation: Preparation
  createdAt: number
  source?: Source
}

type StoredRow = Omit<WorktreeRow, 'managed' | 'pinned' | 'preparation' | 'source'> & {
  source: string | null
  managed: number
  pinned: number
  preparation: string
}

export const READY: Preparation = { state: 'ready', steps: [], error: null, warnings: [], terminalId: null }

/** Unique on this machine, and fit for a database name. */
export function newWorktreeId(name: string): string {
  const readable = name
    .toLowerCase()
    .replace(/[^a-z0-9]+/g, '_')
    .replace(/^[^a-z]+/, '')
    .slice(0, 28)
    .replace(/_$/, '')
  return `${readable || 'worktree'}_${randomBytes(4).toString('hex')}`
}

function parse(row: StoredRow): WorktreeRow {
  return {
    ...row,
    managed: row.managed === 1,
    pinned: row.pinned === 1,
    preparation: JSON.parse(row.preparation),
    source: row.source === null ? undefined : JSON.parse(row.source),
  }
}

export function findRow(store: Store, id: string): WorktreeRow | undefined {
  return store.all<StoredRow>('SELECT * FROM worktrees WHERE id = ?', id).map(parse)[0]
}

export function rowsOf(store: Store, projectId: string): WorktreeRow[] {
  return store
    .all<StoredRow>(
      'SELECT * FROM worktrees WHERE projectId = ? ORDER BY pinned DESC, createdAt, rowid',
      projectId,
    )
    .map(parse)
}

/** Those of every project, scratch ones included. */
export function knownCheckouts(store: Store): KnownCheckout[] {
  const sql = `SELECT id, projectId, path, source FROM worktrees
    UNION ALL SELECT id, id, path, NULL FROM projects WHERE path NOT IN (SELECT path FROM worktrees)`
  return store
    .all<Pick<StoredRow, 'id' | 'projectId' | 'path' | 'source'>>(sql)
    .map(({ source, ...row }) => ({
      ...row,
      trusted: !isUntrustedFork({ source: source === null ? undefined : JSON.parse(source) }),
    }))
}

export function saveRow(store: Store, row: WorktreeRow): void {
  store.run(
    `INSERT INTO worktrees VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT (id) DO UPDATE SET
       (path, branch, base, title, managed, pinned, preparation, source) = (excluded.path, excluded.branch,
        excluded.base, excluded.title, excluded.managed, excluded.pinned, excluded.preparation, excluded.source)`,
    row.id,
    row.projectId,
    row.path,
    row.branch,
    row.base,
    row.title,
    row.task,
    Number(row.managed),
    Number(row.pinned),
    JSON.stringify(row.preparation),
    row.createdAt,
    row.source ? JSON.stringify(row.source) : null,
  )
}
