import { join } from 'node:path'
import { app, protocol } from 'electron'

/** Chromium keeps compiled code only for a scheme that is registered for it, and never for `file:`. */
const SCHEME = 'spinney'
const FILES = join(import.meta.dirname, '../renderer')

/** The one page that the window ever shows: the built one, or the development server's. */
export const APP_PAGE = new URL(
  (!app.isPackaged && process.env.ELECTRON_RENDERER_URL) || `${SCHEME}://app/index.html`,
).href

export function isAppPage(url: string): boolean {
  return url.split('#')[0] === APP_PAGE
}

/** Call it before the app is ready. Only the window's own session gets the files, and no Browser card. */
export function serveAppPage(): void {
  const privileges = { standard: true, secure: true, codeCache: true }
  protocol.registerSchemesAsPrivileged([{ scheme: SCHEME, privileges }])
  // `protocol.handle` would load Node's fetch and pass every byte through this thread, which costs the gain.
  app.once('ready', () =>
    // A standard scheme's path has no `..` left in it, and is not decoded here.
    protocol.registerFileProtocol(SCHEME, ({ url }, answer) => answer(join(FILES, new URL(url).pathname))),
  )
}
