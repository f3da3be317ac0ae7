import { app, session, shell, type Session, type WebContents } from 'electron'
import { BROWSER_PARTITION_PREFIX, CHANNELS } from '../../shared/desktop.ts'
import { appModifier, shortcutFor, type Bindings } from '../../shared/shortcuts.ts'
import { isAppPage } from './app-page.ts'

const isWebAddress = (url: string): boolean => /^https?:\/\//i.test(url) || url === 'about:blank'

/** Any other scheme could start a program. */
export async function openLink(url: string): Promise<void> {
  if (/^(https?:\/\/|mailto:)/i.test(url)) await shell.openExternal(url)
}

export function denyPermissions(target: Session): void {
  target.setPermissionRequestHandler((_contents, _permission, answer) => answer(false))
  target.setPermissionCheckHandler(() => false)
  // Otherwise Chromium downloads dictionaries.
  target.setSpellCheckerEnabled(false)
}

function guardWindow(contents: WebContents): void {
  contents.on(
    'will-frame-navigate',
    (event) =>
      isAppPage(event.url) || (event.url === 'about:blank' && !event.isMainFrame) || event.preventDefault(),
  )
  contents.setWindowOpenHandler(() => ({ action: 'deny' }))
  contents.on('will-attach-webview', (event, preferences, { src = '', partition = '' }) => {
    delete preferences.preload
    Object.assign(preferences, {
      sandbox: true,
      contextIsolation: true,
      webSecurity: true,
      nodeIntegration: false,
      nodeIntegrationInSubFrames: false,
      allowRunningInsecureContent: false,
      webviewTag: false,
    })
    if (!partition.startsWith(BROWSER_PARTITION_PREFIX) || !isWebAddress(src || 'about:blank'))
      event.preventDefault()
  })
}

function guardGuest(guest: WebContents, bindings: () => Bindings): void {
  guest.on('will-navigate', (event) => isWebAddress(event.url) || event.preventDefault())
  guest.on('will-redirect', (event) => isWebAddress(event.url) || event.preventDefault())
  // `loadURL` raises neither of those.
  guest.session.webRequest.onBeforeRequest({ urls: ['file://*/*'] }, (_request, answer) =>
    answer({ cancel: true }),
  )
  guest.setWindowOpenHandler(({ url }) => {
    if (isWebAddress(url)) guest.loadURL(url).catch(() => {})
    return { action: 'deny' }
  })
  // Keys pressed in a guest never reach the window.
  guest.on('before-input-event', (event, { type, key, code, meta, control, shift, alt }) => {
    const shortcut =
      type === 'keyDown' &&
      shortcutFor(
        { key, code, metaKey: meta, ctrlKey: control, shiftKey: shift, altKey: alt },
        appModifier(process.platform),
        bindings(),
      )
    if (!shortcut) return
    event.preventDefault()
    guest.hostWebContents?.send(CHANNELS.command, shortcut.command)
  })
}

/** Call it before the app is ready. */
export function lockDown(bindings: () => Bindings): void {
  app.on('session-created', denyPermissions)
  app.on('web-contents-created', (_event, contents) => {
    if (contents.getType() === 'webview') guardGuest(contents, bindings)
    else if (contents.getType() === 'window') guardWindow(contents)
  })
  void app.whenReady().then(() => denyPermissions(session.defaultSession))
}
