import { contextBridge, ipcRenderer, webUtils, type IpcRendererEvent } from 'electron'
import { CHANNELS, type Bridge } from '../shared/desktop.ts'
import { paintSketch } from './paint-sketch.ts'

function listenTo<Value>(channel: string, listener: (value: Value) => void): () => void {
  // The event itself is not passed on: it would hand the page all of IPC.
  const relay = (_event: IpcRendererEvent, value: Value): void => listener(value)
  ipcRenderer.on(channel, relay)
  return () => void ipcRenderer.off(channel, relay)
}

const bridge: Bridge = {
  inBrowser: false,
  platform: process.platform,
  sendToHost: (message) => ipcRenderer.send(CHANNELS.host, message),
  onHostMessage: (listener) => void listenTo(CHANNELS.host, listener),
  onCommand: (listener) => listenTo(CHANNELS.command, listener),
  pathOf: (file) => webUtils.getPathForFile(file as File),
  pickFolder: () => ipcRenderer.invoke(CHANNELS.desktop, 'pickFolder'),
  openLink: (url) => ipcRenderer.invoke(CHANNELS.desktop, 'openLink', url),
  routeBrowser: (worktreeId, machine) =>
    ipcRenderer.invoke(CHANNELS.desktop, 'routeBrowser', worktreeId, machine),
  writeClipboard: (text) => ipcRenderer.invoke(CHANNELS.desktop, 'writeClipboard', text),
  saveSketch: (shapes) => ipcRenderer.invoke(CHANNELS.desktop, 'saveSketch', shapes),
  paste: () => ipcRenderer.invoke(CHANNELS.desktop, 'paste'),
}

contextBridge.exposeInMainWorld('spinney', bridge)
paintSketch()
