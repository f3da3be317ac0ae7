import { statSync } from 'node:fs'
import { isAbsolute } from 'node:path'
import type { z } from 'zod'
import { SpinneyError } from '../../../shared/errors.ts'
import type { Handlers } from '../../../shared/method.ts'
import { DEFAULT_SETTINGS, Settings, type settingsMethods } from '../../../shared/methods/settings.ts'
import { refuseClashes } from '../../../shared/shortcuts.ts'
import type { Foundations } from '../foundations.ts'
import { encode, type RecordFormat } from '../store/index.ts'
import { fromHome, type Signal } from '../system/index.ts'
import { viewHandlers } from './views.ts'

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

export function settingsHandlers({
  store,
  events,
  settingsChanged,
}: Foundations & { settingsChanged: Signal<void> }): Handlers<typeof settingsMethods> {
  const read = settingsReader({ store })
  return {
    'settings.get': read,
    'settings.update'(changes) {
      if (/^~($|[\\/])/.test(changes.worktreeFolder ?? ''))
        changes.worktreeFolder = fromHome(changes.worktreeFolder ?? '')
      if (changes.shortcuts) refuseClashes(changes.shortcuts)
      if (changes.worktreeFolder && !isAbsolute(changes.worktreeFolder)) {
        throw new SpinneyError(
          'invalid-input',
          `${changes.worktreeFolder} is not a full path.`,
          'Give the folder’s full path, or start it with ~/.',
        )
      }
      if (changes.worktreeFolder && statSync(changes.worktreeFolder, { throwIfNoEntry: false })?.isFile())
        throw new SpinneyError('invalid-input', `${changes.worktreeFolder} is a file.`, 'Choose a folder.')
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
    ...viewHandlers({ store, events }),
  }
}
