import { isAbsolute } from 'node:path'
import type { z } from 'zod'
import { SpinneyError } from '../../../shared/errors.ts'
import type { Handlers } from '../../../shared/method.ts'
import { DEFAULT_SETTINGS, Settings, type settingsMethods } from '../../../shared/methods/settings.ts'
import type { Foundations } from '../foundations.ts'
import { encode, type RecordFormat, type Store } from '../store/index.ts'
import type { Signal } from '../system/index.ts'

interface Pair {
  key: string
  value: string
}

export type ReadSettings = () => Settings

const FORMATS = new Map<string, RecordFormat<unknown>>(
  Object.entries<z.ZodType>(Settings.shape).map(([key, schema]) => [
    key,
    { what: `the setting ${key}`, schema },
  ]),
)

export function settingsReader({ store }: Pick<Foundations, 'store'>): ReadSettings {
  return () => {
    const saved = store.all<Pair>('SELECT * FROM settings').flatMap(({ key, value: text }) => {
      const format = FORMATS.get(key)
      const value = format && store.read(format, text)
      return value === undefined ? [] : [[key, value]]
    })
    return { ...DEFAULT_SETTINGS, ...Object.fromEntries(saved) }
  }
}

const OF_BOARD = "key = 'board:' || ?1 OR key GLOB 'board:' || ?1 || ':*'"

export function viewsOf(store: Store, worktreeId: string): Pair[] {
  return store.all<Pair>(`SELECT key, value FROM views WHERE ${OF_BOARD}`, worktreeId)
}

/** The Files card's edits that are not on disk yet. Each is stored as its file's version, a newline and the text. */
export function draftsOf(store: Store, worktreeId: string): { path: string; text: string }[] {
  const prefix = `board:${worktreeId}:draft:`
  return viewsOf(store, worktreeId)
    .filter(({ key, value }) => key.startsWith(prefix) && value)
    .map(({ key, value }) => ({ path: key.slice(prefix.length), text: value.slice(value.indexOf('\n') + 1) }))
}

export function forgetViews({ store }: Pick<Foundations, 'store'>, worktreeId: string): void {
  store.run(`DELETE FROM views WHERE ${OF_BOARD}`, worktreeId)
}

export function settingsHandlers({
  store,
  events,
  settingsChanged,
}: Foundations & { settingsChanged: Signal<void> }): Handlers<typeof settingsMethods> {
  const read = settingsReader({ store })
  return {
    'settings.get': read,
    'settings.update'(changes) {
      if (changes.worktreeFolder && !isAbsolute(changes.worktreeFolder)) {
        throw new SpinneyError(
          'invalid-input',
          `${changes.worktreeFolder} is not a full path.`,
          'Give the folder’s full path.',
        )
      }
      store.transaction(() => {
        for (const [key, value] of Object.entries(changes)) {
          const format = FORMATS.get(key)
          if (format && value !== undefined)
            store.run('REPLACE INTO settings VALUES (?, ?)', key, encode(format, value))
        }
      })
      events.changed('settings')
      events.changed('agents')
      settingsChanged.emit()
      return read()
    },
    'views.all': () =>
      Object.fromEntries(store.all<Pair>('SELECT * FROM views').map(({ key, value }) => [key, value])),
    'views.save'({ key, value }) {
      if (value === null) store.run('DELETE FROM views WHERE key = ?', key)
      else store.run('REPLACE INTO views VALUES (?, ?)', key, value)
      const worktreeId = /^board:([^:]+):draft:/.exec(key)?.[1]
      if (worktreeId) events.changed('contents', { worktreeId })
    },
  }
}
