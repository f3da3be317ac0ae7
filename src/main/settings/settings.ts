import { isAbsolute } from 'node:path'
import { SpinneyError } from '../../shared/errors.ts'
import type { Handlers } from '../../shared/method.ts'
import { DEFAULT_SETTINGS, type Settings, type settingsMethods } from '../../shared/methods/settings.ts'
import type { Foundations } from '../system/foundations.ts'

export const settingsTables = `
  CREATE TABLE settings (key TEXT PRIMARY KEY, value TEXT NOT NULL) STRICT;
  CREATE TABLE views (key TEXT PRIMARY KEY, value TEXT NOT NULL) STRICT;
`

interface Pair {
  key: string
  value: string
}

export type ReadSettings = () => Settings

export function settingsReader({ store }: Pick<Foundations, 'store'>): ReadSettings {
  return () => {
    const saved = store.all<Pair>('SELECT * FROM settings').map(({ key, value }) => [key, JSON.parse(value)])
    return { ...DEFAULT_SETTINGS, ...Object.fromEntries(saved) }
  }
}

export function forgetViews({ store }: Pick<Foundations, 'store'>, worktreeId: string): void {
  store.run('DELETE FROM views WHERE key = ? OR key GLOB ?', `board:${worktreeId}`, `board:${worktreeId}:*`)
}

export function settingsHandlers({ store, events }: Foundations): Handlers<typeof settingsMethods> {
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
          if (value !== undefined)
            store.run('REPLACE INTO settings VALUES (?, ?)', key, JSON.stringify(value))
        }
      })
      events.changed('settings')
      events.changed('agents')
      return read()
    },
    'views.all': () =>
      Object.fromEntries(store.all<Pair>('SELECT * FROM views').map(({ key, value }) => [key, value])),
    'views.save'({ key, value }) {
      if (value === null) store.run('DELETE FROM views WHERE key = ?', key)
      else store.run('REPLACE INTO views VALUES (?, ?)', key, value)
    },
  }
}
