import {
  BrowserWindow,
  clipboard,
  dialog,
  ipcMain,
  type IpcMainEvent,
  type IpcMainInvokeEvent,
  type WebContents,
} from 'electron'
import { CHANNELS, type DesktopActions } from '../../shared/desktop.ts'
import { createServer, type Message, type Peer, type RawCall } from '../../shared/peer.ts'
import { isAppPage } from './app-page.ts'
import { readSketch, saveSketch } from './saved-sketch.ts'
import { openLink } from './security.ts'

/** Only the top frame of the app's own window may speak: no guest, and no frame inside it. */
function isFromApp({ sender, senderFrame }: IpcMainEvent | IpcMainInvokeEvent): boolean {
  return sender.getType() === 'window' && senderFrame === sender.mainFrame && isAppPage(senderFrame.url)
}

function actionsFor(contents: WebContents, routeBrowser: DesktopActions['routeBrowser']): DesktopActions {
  return {
    async pickFolder() {
      const window = BrowserWindow.fromWebContents(contents)
      const picked =
        window &&
        (await dialog.showOpenDialog(window, { title: 'Add a repository', properties: ['openDirectory'] }))
      return picked?.filePaths[0] ?? null
    },
    openLink: (url) => openLink(String(url)),
    routeBrowser: (worktreeId, machine) => routeBrowser(String(worktreeId), String(machine)),
    writeClipboard: async (text) => clipboard.writeText(String(text)),
    paste: async () => contents.paste(),
    saveSketch,
  }
}

/** Relays the window's calls to the host, and answers its few requests of the desktop. */
export function serveWindows(call: RawCall, routeBrowser: DesktopActions['routeBrowser']): void {
  const peers = new WeakMap<WebContents, Peer>()

  function peerOf(contents: WebContents): Peer {
    const known = peers.get(contents)
    if (known) return known
    const peer = createServer(
      (message) => contents.isDestroyed() || contents.send(CHANNELS.host, message),
      call,
    )
    // A page's calls end with the page, so that a reload leaves no viewer or watcher behind.
    const end = (): void => {
      contents.off('did-navigate', end).off('render-process-gone', end).off('destroyed', end)
      peers.delete(contents)
      peer.close(new Error('The page is gone'))
    }
    contents.on('did-navigate', end).on('render-process-gone', end).on('destroyed', end)
    peers.set(contents, peer)
    return peer
  }

  ipcMain.on(CHANNELS.host, (event, message: Message) => {
    if (isFromApp(event)) peerOf(event.sender).receive(message)
  })
  ipcMain.on(CHANNELS.sketch, (event) => {
    event.returnValue = isFromApp(event) ? readSketch() : []
  })
  ipcMain.handle(CHANNELS.desktop, (event, name: keyof DesktopActions, first: string, second: string) => {
    const actions = actionsFor(event.sender, routeBrowser)
    if (!isFromApp(event) || !Object.hasOwn(actions, name)) throw new Error('Refused')
    return actions[name](first, second)
  })
}
