import { app, BrowserWindow, dialog, Notification } from 'electron'
import type { HostEvent, Place } from '../../shared/methods/host.ts'
import type { HostConnection } from './host-connection.ts'

/** Linux notification servers read a body as markup. */
function asText(body: string): string {
  return process.platform === 'linux' ? body.replaceAll('&', '&amp;').replaceAll('<', '&lt;') : body
}

/** A notice becomes a system notification while the window is not in view. */
export function relayNotices(host: HostConnection, open: (place: Place) => void): void {
  // One that is collected no longer reports its click.
  const shown = new Set<Notification>()
  let hasExplained = false

  /** The icon asks for attention instead, and the user is told why when they come back. */
  function onRefusal(reason: string): void {
    app.dock?.bounce()
    for (const window of BrowserWindow.getAllWindows()) window.flashFrame(true)
    if (hasExplained) return
    hasExplained = true
    const message = 'The system refused to show a notification'
    const detail = `${reason}\n\nAllow Spinney in the system’s notification settings. What it had to tell you is in the inbox.`
    app.once(
      'browser-window-focus',
      (_event, window) => void dialog.showMessageBox(window, { message, detail }),
    )
  }

  function relay(event: HostEvent): void {
    if (event.type !== 'notice' || BrowserWindow.getFocusedWindow() || !Notification.isSupported()) return
    const { type, title, body, ...place } = event
    const notify = async (): Promise<void> => {
      if (!(await host.call('settings.get', {})).notifications) return
      const notification = new Notification({ title, body: asText(body) })
      shown.add(notification)
      notification.on('close', () => shown.delete(notification))
      notification.on('click', () => open(place))
      notification.on('failed', (_event, reason) => {
        shown.delete(notification)
        onRefusal(reason)
      })
      notification.show()
    }
    notify().catch(() => {})
  }
  host.events.on(relay)
  host.remoteEvents.on(relay)
}
