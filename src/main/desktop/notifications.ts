import { BrowserWindow, Notification } from 'electron'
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
  function relay(event: HostEvent): void {
    if (event.type !== 'notice' || BrowserWindow.getFocusedWindow() || !Notification.isSupported()) return
    const { type, title, body, ...place } = event
    const notify = async (): Promise<void> => {
      if (!(await host.call('settings.get', {})).notifications) return
      const notification = new Notification({ title, body: asText(body) })
      shown.add(notification)
      notification.on('close', () => shown.delete(notification))
      notification.on('click', () => open(place))
      notification.show()
    }
    notify().catch(() => {})
  }
  host.events.on(relay)
  host.remoteEvents.on(relay)
}
