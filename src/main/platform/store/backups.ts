// Keeps one recent, whole copy of the database, and falls back on it when the database is damaged or missing.
import { copyFileSync, existsSync, renameSync, rmSync, statSync } from 'node:fs'
import { join } from 'node:path'
import type { Log } from '../../../sockets/log.ts'
import { leaveNews } from '../system/index.ts'
import { setAside } from './set-aside.ts'
import { isDamage, Store } from './store.ts'

const BACKUP_EVERY_MS = 5 * 60_000

function moveAside(path: string, to: string): void {
  for (const ending of ['-wal', '-shm', ''])
    if (existsSync(path + ending)) renameSync(path + ending, to + ending)
}

/** Null if it is damaged. */
function openWhole(open: () => Store): Store | null {
  try {
    return open()
  } catch (error) {
    if (isDamage(error)) return null
    throw error
  }
}

function openOrRestore(home: string, path: string, backup: string, open: () => Store): Store {
  const saved = statSync(backup, { throwIfNoEntry: false })
  const found = statSync(path, { throwIfNoEntry: false })
  // SQLite would take a missing or emptied file for a new database, whose backup would then replace the good one.
  const isLost = saved && !found?.size
  const store = !isLost && openWhole(open)
  if (store) return store

  const aside = join(home, `spinney.damaged-${Date.now()}.db`)
  // The copy comes first, so that a full disk fails before anything has moved.
  if (saved) copyFileSync(backup, `${path}.new`)
  moveAside(path, aside)
  if (saved) renameSync(`${path}.new`, path)
  const restored = saved && openWhole(open)
  if (saved && !restored) moveAside(path, `${aside}.backup`)
  const outcome = restored
    ? `The backup of ${saved.mtime.toLocaleString()} was restored, so later changes to tasks, notes and settings are missing.`
    : 'There was no whole backup, so Spinney starts empty: add your repositories again.'
  const fault = found ? `was damaged, and was set aside as ${aside}` : `${path} was missing`
  leaveNews(home, `Spinney’s database ${fault}. ${outcome} Branches, worktrees and the trash are untouched.`)
  return restored || open()
}

/** `close` also takes a last backup. */
export function openStore(home: string, migrations: string[], log: Log): { store: Store; close: () => void } {
  const backup = join(home, 'spinney.backup.db')
  const path = join(home, 'spinney.db')
  const open = (): Store => new Store(path, migrations, (record) => setAside(home, log, record))
  const store = openOrRestore(home, path, backup, open)
  let changesSaved = -1
  const save = (): void => {
    const draft = `${backup}.new`
    try {
      const { changes } = store.get<{ changes: number }>('SELECT total_changes() AS changes')!
      if (changes === changesSaved) return
      rmSync(draft, { force: true })
      // It reads every row, so it fails rather than put damage over a good backup.
      store.all('VACUUM INTO ?', draft)
      renameSync(draft, backup)
      changesSaved = store.get<{ changes: number }>('SELECT total_changes() AS changes')!.changes
    } catch (error) {
      rmSync(draft, { force: true })
      log('Backing up the database', error)
    }
  }
  // What a host that crashed wrote after its last backup. Later, so that it does not hold up the start.
  const first = setTimeout(save, 10_000).unref()
  const timer = setInterval(save, BACKUP_EVERY_MS).unref()
  return {
    store,
    close() {
      clearTimeout(first)
      clearInterval(timer)
      save()
      store.close()
    },
  }
}
