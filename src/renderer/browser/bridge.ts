// What Electron gives the app's window, made of what a browser has.
import copyToClipboard from 'clipboard-copy'
import type { BrowserBridge } from '../../shared/desktop.ts'
import { SpinneyError } from '../../shared/errors.ts'
import { createServer, type Message, type RawCall } from '../../shared/peer.ts'
import { ResumableCalls } from '../../shared/resumable-calls.ts'
import { Signal } from '../../shared/signal.ts'
import { outOfReach, waitsOutBreak } from '../host/patience.ts'
import type { BrowserLink } from './link.ts'

function callsOver(link: BrowserLink): RawCall {
  const calls = new ResumableCalls(link)
  return async (method, input, options) => {
    const meant = method === 'machines.call' ? (input as { method: string }).method : method
    if (link.greeting?.subscriptions.includes(meant)) return calls.subscribe(method, input, options)
    if (!link.line && !waitsOutBreak(meant)) throw outOfReach(link.names.machine)
    return calls.call(method, input, options)
  }
}

async function openLink(url: string): Promise<void> {
  if (!/^(https?:\/\/|mailto:)/i.test(url)) return
  // Without a click just before, the tab would be blocked, and the page would not be told.
  if (!navigator.userActivation.isActive)
    throw new SpinneyError(
      'tab-blocked',
      `It is ready at ${url}, but a tab opens only right after a click.`,
      'Open it again.',
    )
  window.open(url, '_blank', 'noopener,noreferrer')
}

export function browserBridge(link: BrowserLink): BrowserBridge {
  const answers = new Signal<Message>()
  return {
    inBrowser: true,
    platform: /Mac|iPhone|iPad/.test(navigator.userAgent) ? 'darwin' : 'other',
    sendToHost: createServer((message) => answers.emit(message), callsOver(link)).receive,
    onHostMessage: (listener) => void answers.on(listener),
    openLink,
    writeClipboard: copyToClipboard,
  }
}
