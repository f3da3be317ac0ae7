// Deletes old attachments that nothing names any more.
import { lstat, readdir, rm } from 'node:fs/promises'
import { join } from 'node:path'
import { hasCode } from '../../../shared/errors.ts'
import { KEPT_MS } from '../../../shared/limits.ts'
import { attachmentsFolder } from '../../checkouts/environments/index.ts'
import type { Foundations } from '../../platform/foundations.ts'

const DAY_MS = 86_400_000
const ID = /^[0-9a-f]{10}$/
/** JSON doubles the backslashes of a Windows path. */
const MENTION = /attachments[\\/]+([0-9a-f]{10})/g
const TEXT_COLUMNS = `SELECT tables.name AS "table", columns.name AS "column"
  FROM sqlite_schema AS tables, pragma_table_info(tables.name) AS columns
  WHERE tables.type = 'table' AND columns.type = 'TEXT'`

const idsIn = (text: string): string[] => [...text.matchAll(MENTION)].map(([, id = '']) => id)

export class Attachments {
  private readonly deps: Foundations

  constructor(deps: Foundations) {
    this.deps = deps
  }

  /** The vendor has the conversation, so the attachments in it are noted here for as long as the agent is. */
  keepFor(agentId: string, text: string): void {
    const { store, log } = this.deps
    try {
      for (const id of idsIn(text))
        store.run('REPLACE INTO toldAttachments VALUES (?, ?)', agentId, `attachments/${id}`)
    } catch (error) {
      // The agent must get its message all the same.
      log('Noting an attachment', error)
    }
  }

  pruneDaily(): void {
    const { background } = this.deps
    const prune = (): void => background.run('Deleting old attachments', this.prune())
    const timer = setInterval(prune, DAY_MS).unref()
    background.signal.addEventListener('abort', () => clearInterval(timer))
    prune()
  }

  private async prune(): Promise<void> {
    const { home, store } = this.deps
    const folder = attachmentsFolder(home)
    const names = await readdir(folder).catch((error: unknown) => {
      if (hasCode(error, 'ENOENT')) return []
      throw error
    })
    const unrecorded = store.get<{ until: number }>('SELECT until FROM unrecordedAgents')?.until ?? 0
    const old: string[] = []
    for (const id of names.filter((name) => ID.test(name))) {
      const { mtimeMs: savedAt } = await lstat(join(folder, id))
      if (savedAt > unrecorded && savedAt < Date.now() - KEPT_MS) old.push(id)
    }
    if (old.length === 0) return
    const named = this.namedInStore()
    for (const id of old) if (!named.has(id)) await rm(join(folder, id), { recursive: true, force: true })
  }

  /** Tasks, plans, journals, drafts and the trash all hold users' text, so every table is read and none is forgotten. */
  private namedInStore(): Set<string> {
    const { store } = this.deps
    const texts = store
      .all<{ table: string; column: string }>(TEXT_COLUMNS)
      .flatMap(({ table, column }) =>
        store.all<{ text: string }>(
          `SELECT "${column}" AS text FROM "${table}" WHERE instr("${column}", 'attachments')`,
        ),
      )
    return new Set(texts.flatMap(({ text }) => idsIn(text)))
  }
}
