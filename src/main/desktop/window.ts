import { join } from 'node:path'
import { BrowserWindow, nativeTheme, screen, type Rectangle } from 'electron'
import { readFileSync, writeFileSync } from 'node:fs'
import { APP_PAGE } from './app-page.ts'

/** The canvas colours, so that nothing flashes before the page paints. */
const BACKGROUNDS = { dark: '#0f1211', light: '#eef1ef' }
/** A page that crashes again this soon is not reloaded, or it would loop. */
const CRASH_LOOP_MS = 3000

/** Where the window last was, if a display is still there. */
function savedBounds(file: string): Partial<Rectangle> {
  try {
    const { x, y, width, height }: Rectangle = JSON.parse(readFileSync(file, 'utf8'))
    const area = screen.getDisplayMatching({ x, y, width, height }).workArea
    const visible =
      x < area.x + area.width && x + width > area.x && y < area.y + area.height && y + height > area.y
    return visible ? { x, y, width, height } : {}
  } catch {
    return {}
  }
}

/** Brings the window forward, opening it if it is closed. */
export function showWindow(stateFolder: string): BrowserWindow {
  const [open] = BrowserWindow.getAllWindows()
  if (open) {
    if (open.isMinimized()) open.restore()
    open.show()
    return open
  }
  const boundsFile = join(stateFolder, 'bounds.json')
  const window = new BrowserWindow({
    title: 'Spinney',
    // A small one: handing a large icon to the window manager slows the start.
    icon: join(import.meta.dirname, '../../build/window-icon.png'),
    width: 1440,
    height: 860,
    ...savedBounds(boundsFile),
    minWidth: 1024,
    minHeight: 640,
    autoHideMenuBar: true,
    backgroundColor: BACKGROUNDS[nativeTheme.shouldUseDarkColors ? 'dark' : 'light'],
    webPreferences: {
      preload: join(import.meta.dirname, '../preload/index.cjs'),
      sandbox: true,
      contextIsolation: true,
      nodeIntegration: false,
      webviewTag: true,
      spellcheck: false,
      // Otherwise compiled code is kept only from the third start on.
      v8CacheOptions: 'bypassHeatCheck',
    },
  })
  window.on('close', () => {
    try {
      writeFileSync(boundsFile, JSON.stringify(window.getNormalBounds()))
    } catch {
      // A full disk must not keep the window open.
    }
  })
  let crashedAt = 0
  window.webContents.on('render-process-gone', () => {
    if (Date.now() - crashedAt > CRASH_LOOP_MS) setImmediate(() => window.isDestroyed() || window.reload())
    crashedAt = Date.now()
  })
  // A reload in the middle of the first load rejects it.
  window.loadURL(APP_PAGE).catch(() => {})
  return window
}
