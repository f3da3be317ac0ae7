import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { app } from 'electron'

/** The one page that the window ever shows: the built one, or the development server's. */
export const APP_PAGE = new URL(
  (!app.isPackaged && process.env.ELECTRON_RENDERER_URL) ||
    pathToFileURL(join(import.meta.dirname, '../renderer/index.html')),
).href

export function isAppPage(url: string): boolean {
  return decodeURI(url.split('#')[0] ?? '') === decodeURI(APP_PAGE)
}
