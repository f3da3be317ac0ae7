// What Spinney stores about a worktree goes into the trash with it: its conversations, unsaved edits, board,
// comments, evidence, undo history and thread. Ports, grants and a place in the landing queue are given up.
import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { z } from 'zod'
import { viewsOf } from '../../platform/settings/index.ts'
import { encode, type RecordFormat, type Store } from '../../platform/store/index.ts'
import { replaceFile } from '../../platform/system/index.ts'

const TABLES = [
  'agents',
  'lineComments',
  'viewedFiles',
  'snapshots',
  'threadWorktrees',
  'pullRequests',
  'preparedFiles',
  'footings',
  'checkRuns',
  'evidence',
  'secondOpinions',
  'members',
]

type Row = Record<string, string | number | null>

const BELONGINGS: RecordFormat<Record<string, Row[]>> = {
  what: 'the conversations and board of a deleted worktree',
  schema: z.record(z.string(), z.array(z.record(z.string(), z.union([z.string(), z.number(), z.null()])))),
}

const fileIn = (folder: string): string => join(folder, 'belongings.json')

/** The attachments that its agents were given. */
export function toldAttachments(store: Store, worktreeId: string): Row[] {
  const sql = 'SELECT * FROM toldAttachments WHERE agentId IN (SELECT id FROM agents WHERE worktreeId = ?)'
  return store.all<Row>(sql, worktreeId)
}

export function saveBelongings(store: Store, worktreeId: string, folder: string): void {
  const rowsOf = (table: string): Row[] =>
    store.all<Row>(`SELECT * FROM ${table} WHERE worktreeId = ? ORDER BY rowid`, worktreeId)
  const tables = Object.fromEntries(TABLES.map((table) => [table, rowsOf(table)]))
  const views = viewsOf(store, worktreeId).map((view) => ({ ...view }))
  replaceFile(
    fileIn(folder),
    encode(BELONGINGS, { ...tables, views, toldAttachments: toldAttachments(store, worktreeId) }),
    0o600,
  )
}

/** It can be repeated, and replaces nothing. */
export function returnBelongings(store: Store, folder: string): void {
  if (!existsSync(fileIn(folder))) return
  const saved = store.read(BELONGINGS, readFileSync(fileIn(folder), 'utf8')) ?? {}
  const threads = store.all<{ id: string }>('SELECT id FROM threads').map(({ id }) => id)
  const hasItsThread = ({ threadId }: Row): boolean => !threadId || threads.includes(String(threadId))
  store.transaction(() => {
    for (const table of [...TABLES, 'views', 'toldAttachments']) {
      // Only the table's own columns are named, never text from the file.
      const known = store.all<{ name: string }>('SELECT name FROM pragma_table_info(?)', table)
      for (const row of (saved[table] ?? []).filter(hasItsThread)) {
        const columns = known.map(({ name }) => name).filter((name) => name in row)
        const sql = `INSERT OR IGNORE INTO ${table} (${columns.join()}) VALUES (${columns.map(() => '?').join()})`
        store.run(sql, ...columns.map((name) => row[name] ?? null))
      }
    }
  })
}
