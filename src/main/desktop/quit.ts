import { app, BrowserWindow, dialog } from 'electron'
import type { HostConnection } from './host-connection.ts'

const MOST_LISTED = 10

/** Returns the user's Quit, which asks. A quit by the system asks nothing, and leaves work running. */
export function manageQuitting(host: HostConnection): () => Promise<void> {
  let stopEverything = false
  let left = false
  app.on('will-quit', (event) => {
    if (left) return
    event.preventDefault()
    left = true
    void host.leave(stopEverything).finally(() => app.exit(0))
  })

  // With its window closed the app stays in the background for as long as work runs. On macOS it always stays.
  let windowWasClosed = false
  const quitIfDone = async (): Promise<void> => {
    if (left || !windowWasClosed || process.platform === 'darwin' || BrowserWindow.getAllWindows().length > 0)
      return
    const { running } = await host.call('host.status', {})
    if (running.length === 0 && BrowserWindow.getAllWindows().length === 0) app.quit()
  }
  app.on('window-all-closed', () => {
    windowWasClosed = true
    quitIfDone().catch(() => app.quit())
  })
  host.events.on((event) => {
    if (event.type === 'changed' && ['terminals', 'host'].includes(event.topic)) quitIfDone().catch(() => {})
  })

  return async () => {
    const { running } = await host.call('host.status', {})
    if (running.length > 0) {
      const more = running.length > MOST_LISTED ? [`and ${running.length - MOST_LISTED} more`] : []
      const { response } = await dialog.showMessageBox({
        type: 'question',
        message: 'Some work is still running',
        detail: [
          ...running.slice(0, MOST_LISTED),
          ...more,
          '',
          'What you leave running is there when you open Spinney again.',
        ].join('\n'),
        buttons: ['Leave it running', 'Stop it all', 'Cancel'],
        defaultId: 0,
        cancelId: 2,
      })
      if (response === 2) return
      stopEverything = response === 1
    }
    app.quit()
  }
}
