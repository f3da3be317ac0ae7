import { join } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import { app, dialog, nativeTheme } from 'electron'
import { CHANNELS } from '../../shared/desktop.ts'
import { toFailure } from '../../shared/errors.ts'
import type { Place } from '../../shared/methods/host.ts'
import type { RawCall } from '../../shared/peer.ts'
import type { Bindings } from '../../shared/shortcuts.ts'
import { dataFolder } from '../../sockets/data-folder.ts'
import { createLog } from '../../sockets/log.ts'
import { serveAppPage } from './app-page.ts'
import { clearBrowserData } from './browser-data.ts'
import { browserRoutes } from './browser-routes.ts'
import { serveBrowserTools } from './browser-tools.ts'
import { HostConnection } from './host-connection.ts'
import { serveWindows } from './ipc.ts'
import { keepAwakeForAgents } from './keep-awake.ts'
import { installMenu } from './menu.ts'
import { relayNotices } from './notifications.ts'
import { manageQuitting } from './quit.ts'
import { lockDown } from './security.ts'
import { showWaitingCount } from './waiting-count.ts'
import { showWindow } from './window.ts'

const OPEN_FLAG = '--open='

function showFailure(error: unknown): void {
  const { message, hint } = toFailure(error)
  dialog.showErrorBox(message, hint)
}

function start(home: string): void {
  const stateFolder = join(home, 'window')
  app.setPath('userData', stateFolder)
  const requested = process.argv.find((word) => word.startsWith(OPEN_FLAG))?.slice(OPEN_FLAG.length)
  if (!app.requestSingleInstanceLock({ requested })) return app.exit(0)
  // Electron would show a dialog, and the host would stand still behind it.
  process.on('uncaughtException', (error) => createLog(home)('Unexpected fault', error))
  let bindings: Bindings = {}
  serveAppPage()
  lockDown(() => bindings)
  // Windows shows no notification without it. It must be the installer's `appId`.
  if (process.platform === 'win32')
    app.setAppUserModelId(app.isPackaged ? 'app.spinney.desktop' : process.execPath)

  const host = new HostConnection(home)
  const show = (): Promise<Electron.BrowserWindow> => app.whenReady().then(() => showWindow(stateFolder))
  const showPlace = (place: Place): void =>
    void Promise.all([show(), host.call('host.show', place)]).catch(showFailure)
  const openFolder = (path: string | undefined): void => {
    if (path === undefined) void show()
    else host.call('projects.add', { path }).then(({ id }) => showPlace({ projectId: id }), showFailure)
  }

  const quit = manageQuitting(host)
  const showMenu = (): void =>
    installMenu(
      (command) => void show().then(({ webContents }) => webContents.send(CHANNELS.command, command)),
      () => void quit().catch(() => app.quit()),
      bindings,
    )

  host.ended.on((error) => {
    if (error) showFailure(error)
    app.exit(error ? 1 : 0)
  })
  host.events.on((event) => {
    if (event.type === 'show') void show()
    if (event.type === 'forgotten') clearBrowserData(event.worktreeId)
    if (event.type === 'changed' && ['settings', 'host'].includes(event.topic)) {
      host.call('settings.get', {}).then(
        ({ theme, shortcuts }) => {
          nativeTheme.themeSource = theme
          if (isDeepStrictEqual(shortcuts, bindings)) return
          bindings = shortcuts
          showMenu()
        },
        () => {},
      )
    }
  })
  host.remoteEvents.on((event) => event.type === 'forgotten' && clearBrowserData(event.worktreeId))
  const callForWindow: RawCall = (method, input, options) =>
    host.rawCall(method, method === 'machine.activity' ? { appPid: process.pid } : input, options)
  serveWindows(callForWindow, browserRoutes(host))
  relayNotices(host, showPlace)
  showWaitingCount(host)
  serveBrowserTools(host)
  keepAwakeForAgents(host)
  showMenu()
  app.on('second-instance', (_event, _argv, _cwd, data) =>
    openFolder((data as { requested?: string }).requested),
  )
  app.on('activate', () => void show())
  app.on('open-file', (_event, path) => openFolder(path))
  void show()
  if (requested) openFolder(requested)
}

export function runDesktop(): void {
  try {
    start(dataFolder())
  } catch (error) {
    showFailure(error)
    app.exit(1)
  }
}
