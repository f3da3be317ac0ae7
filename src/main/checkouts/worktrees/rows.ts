import { randomBytes } from 'node:crypto'
import { Preparation, Source } from '../../../shared/methods/worktrees.ts'
import { encode, type RecordFormat, type Store } from '../../platform/store/index.ts'
import { isInside, type KnownCheckout } from '../../platform/system/index.ts'
import { isUntrustedFork } from './forks.ts'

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

const PREPARATION: RecordFormat<Preparation> = {
  what: 'a worktree’s preparation',
  schema: Preparation,
  upgrades: [
    // Version 1 said how it had copied only in the step's text.
    (earlier) => {
      const copy = Preparation.parse(earlier).steps.find(({ name }) => name === 'copy')
      return { ...earlier, sharesSpace: /reflink|clone/i.test(copy?.detail ?? '') }
    },
  ],
}
const UNKNOWN_PREPARATION: Preparation = {
  ...READY,
  warnings: ['The record of how it was prepared could not be read. If it does not run, run the setup again.'],
}

const SOURCE: RecordFormat<Source> = { what: 'a worktree’s issue or pull request', schema: Source }
/** It may have been a stranger's, so it waits to be trusted. */
const UNKNOWN_SOURCE: Source = {
  kind: 'pull',
  number: 0,
  url: '',
  push: null,
  fork: { repository: 'of an unknown owner', trusted: false },
}

function sourceIn(store: Store, text: string | null): Source | undefined {
  return text === null ? undefined : (store.read(SOURCE, text) ?? UNKNOWN_SOURCE)
}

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

function parse(store: Store, row: StoredRow): WorktreeRow {
  return {
    ...row,
    managed: row.managed === 1,
    pinned: row.pinned === 1,
    preparation: store.read(PREPARATION, row.preparation) ?? UNKNOWN_PREPARATION,
    source: sourceIn(store, row.source),
  }
}

export function findRow(store: Store, id: string): WorktreeRow | undefined {
  return store.all<StoredRow>('SELECT * FROM worktrees WHERE id = ?', id).map((row) => parse(store, row))[0]
}

export function rowsOf(store: Store, projectId: string): WorktreeRow[] {
  return store
    .all<StoredRow>(
      'SELECT * FROM worktrees WHERE projectId = ? ORDER BY pinned DESC, createdAt, rowid',
      projectId,
    )
    .map((row) => parse(store, row))
}

/** Those of every project, scratch ones included. */
export function knownCheckouts(store: Store): KnownCheckout[] {
  const sql = `SELECT id, projectId, path, source FROM worktrees
    UNION ALL SELECT id, id, path, NULL FROM projects WHERE path NOT IN (SELECT path FROM worktrees)`
  return store
    .all<Pick<StoredRow, 'id' | 'projectId' | 'path' | 'source'>>(sql)
    .map(({ source, ...row }) => ({
      ...row,
      trusted: !isUntrustedFork({ source: sourceIn(store, source) }),
    }))
}

export function isInUntrustedFork(store: Store, folder: string): boolean {
  return store
    .all<Pick<StoredRow, 'path' | 'source'>>('SELECT path, source FROM worktrees WHERE source IS NOT NULL')
    .some(
      ({ path, source }) => isInside(path, folder) && isUntrustedFork({ source: sourceIn(store, source) }),
    )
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
    encode(PREPARATION, row.preparation),
    row.createdAt,
    row.source ? encode(SOURCE, row.source) : null,
  )
}
