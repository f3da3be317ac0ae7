// What the window may ask of the desktop shell, beside the host's methods.
import type { Message } from './peer.ts'

export const CHANNELS = {
  host: 'spinney:host',
  desktop: 'spinney:desktop',
  command: 'spinney:command',
  sketch: 'spinney:sketch',
} as const

/** Each Browser card's partition is this prefix plus its worktree's id. */
export const BROWSER_PARTITION_PREFIX = 'persist:worktree-'

export interface DesktopActions {
  pickFolder: () => Promise<string | null>
  /** HTTP(S) and mailto only. */
  openLink: (url: string) => Promise<void>
  /** Makes another machine the `localhost` of a worktree's Browser card. */
  routeBrowser: (worktreeId: string, machine: string) => Promise<void>
  writeClipboard: (text: string) => Promise<void>
  /** Pastes into the focused element as the system's Paste does, images included. */
  paste: () => Promise<void>
  /** A list of `Shape`s as JSON, for the next start. */
  saveSketch: (shapes: string) => Promise<void>
}

/** `window.spinney` in the app. */
export interface Bridge extends DesktopActions {
  inBrowser: false
  /** Of the machine with the keyboard. */
  platform: string
  sendToHost: (message: Message) => void
  onHostMessage: (listener: (message: Message) => void) => void
  /** A menu item was chosen, or a shortcut was pressed inside a Browser card. */
  onCommand: (listener: (commandId: string) => void) => () => void
  /** Where a dropped `File` is on this machine; empty if it has no path, as with a pasted image. */
  pathOf: (file: unknown) => string
}

/** `window.spinney` in a browser, where the page makes it itself. */
export interface BrowserBridge extends Pick<
  Bridge,
  'platform' | 'sendToHost' | 'onHostMessage' | 'openLink' | 'writeClipboard'
> {
  inBrowser: true
}
