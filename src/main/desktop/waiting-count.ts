import { app, BrowserWindow, nativeImage } from 'electron'
import { isNews } from '../../shared/kinds.ts'
import type { HostEvent } from '../../shared/methods/host.ts'
import type { InboxItem } from '../../shared/methods/inbox.ts'
import { countBitmap, ICON_SIDE } from './count-icon.ts'
import type { HostConnection } from './host-connection.ts'

async function countWaiting({ call }: HostConnection): Promise<number> {
  const others = (await call('machines.list', {})).filter(({ state }) => state === 'connected')
  const inboxes = await Promise.all([
    call('inbox.list', {}),
    ...others.map(({ name }) =>
      call('machines.call', { machine: name, method: 'inbox.list', input: {} }).catch(() => []),
    ),
  ])
  return (inboxes as InboxItem[][]).flat().filter((item) => !isNews(item)).length
}

function show(count: number): void {
  if (process.platform !== 'win32') return void app.setBadgeCount(count)
  const icon =
    count > 0
      ? nativeImage.createFromBitmap(countBitmap(count), { width: ICON_SIDE, height: ICON_SIDE })
      : null
  for (const window of BrowserWindow.getAllWindows()) window.setOverlayIcon(icon, `${count} waiting for you`)
}

/** The Dock or the taskbar shows how many questions wait for the user, on all machines. */
export function showWaitingCount(host: HostConnection): void {
  let [asked, shown] = [0, 0]

  async function review(): Promise<void> {
    const turn = ++asked
    const count = await countWaiting(host)
    if (turn !== asked || count === shown) return
    shown = count
    show(count)
  }

  const onEvent = (event: HostEvent): void => {
    if (event.type === 'changed' && ['inbox', 'machines', 'host'].includes(event.topic))
      review().catch(() => {})
  }
  host.events.on(onEvent)
  host.remoteEvents.on(onEvent)
  app.on('browser-window-created', () => shown > 0 && setImmediate(show, shown))
}
