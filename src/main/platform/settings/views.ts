// What each client remembers about itself: the app's window, and every paired browser.
import { mkdirSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { deviceOf, type Handlers } from '../../../shared/method.ts'
import type { settingsMethods } from '../../../shared/methods/settings.ts'
import type { Foundations } from '../foundations.ts'
import type { Store } from '../store/index.ts'
import { newKeptFolder } from '../system/index.ts'

type View = { key: string; value: string; deviceId: string }

/** An edit in the Files card that is not on disk yet. */
interface Draft {
  worktreeId: string
  deviceId: string
  path: string
  text: string
}

const OF_BOARD = "key = 'board:' || ?1 OR key GLOB 'board:' || ?1 || ':*'"
const DRAFT_KEY = /^board:([^:]+):draft:(.*)$/s

/** A draft is stored as its file's version, a newline and the text. */
function draftsAmong(views: View[]): Draft[] {
  return views.flatMap(({ key, value, deviceId }) => {
    const [, worktreeId, path = ''] = DRAFT_KEY.exec(key) ?? []
    return worktreeId && value
      ? { worktreeId, deviceId, path, text: value.slice(value.indexOf('\n') + 1) }
      : []
  })
}

/** Of every client. */
export function viewsOf(store: Store, worktreeId: string): View[] {
  return store.all<View>(`SELECT * FROM views WHERE ${OF_BOARD}`, worktreeId)
}

export function draftsOf(store: Store, worktreeId: string): Draft[] {
  return draftsAmong(viewsOf(store, worktreeId))
}

export function draftsOfDevice(store: Store, deviceId: string): Draft[] {
  return draftsAmong(store.all<View>('SELECT * FROM views WHERE deviceId = ?', deviceId))
}

/** Writes drafts to a folder that is kept for a time, which it returns. `placeOf` names each one's folder in there. */
export function keepAsFiles(
  home: string,
  name: string,
  drafts: Draft[],
  placeOf: (draft: Draft) => string,
): string {
  const folder = newKeptFolder(home, name)
  for (const draft of drafts) {
    const file = join(folder, join('/', placeOf(draft), join('/', draft.path)))
    mkdirSync(dirname(file), { recursive: true, mode: 0o700 })
    writeFileSync(file, draft.text)
  }
  return folder
}

export function forgetViews({ store }: Pick<Foundations, 'store'>, worktreeId: string): void {
  store.run(`DELETE FROM views WHERE ${OF_BOARD}`, worktreeId)
}

export function forgetViewsOfDevice(store: Store, deviceId: string): void {
  store.run('DELETE FROM views WHERE deviceId = ?', deviceId)
}

export function viewHandlers({
  store,
  events,
}: Pick<Foundations, 'store' | 'events'>): Handlers<
  Pick<typeof settingsMethods, 'views.all' | 'views.save'>
> {
  return {
    'views.all'(_input, { caller }) {
      const views = store.all<View>('SELECT * FROM views WHERE deviceId = ?', deviceOf(caller) ?? '')
      return Object.fromEntries(views.map(({ key, value }) => [key, value]))
    },
    'views.save'({ key, value }, { caller }) {
      if (value === null)
        store.run('DELETE FROM views WHERE key = ? AND deviceId = ?', key, deviceOf(caller) ?? '')
      else store.run('REPLACE INTO views VALUES (?, ?, ?)', key, value, deviceOf(caller) ?? '')
      const worktreeId = DRAFT_KEY.exec(key)?.[1]
      if (worktreeId) events.changed('contents', { worktreeId })
    },
  }
}
