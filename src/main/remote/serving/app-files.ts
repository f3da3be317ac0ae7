import { existsSync, statSync } from 'node:fs'
import { join } from 'node:path'

/** Beside the built programs. The copy that is put on another machine has none. */
export const APP_FILES = join(import.meta.dirname, '..', 'renderer')
export const WEB_PAGE = 'web.html'

export const hasAppFiles = (): boolean => existsSync(join(APP_FILES, WEB_PAGE))

/** Differs once the app has been built or installed again. */
export function buildStamp(): string {
  return String(statSync(join(APP_FILES, WEB_PAGE), { throwIfNoEntry: false })?.mtimeMs)
}
