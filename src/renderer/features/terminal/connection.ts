import type { Terminal } from '@xterm/xterm'
import { hasCode } from '../../../shared/errors.ts'
import { ACKNOWLEDGE_EVERY_CHARS } from '../../../shared/limits.ts'
import type { TerminalOutput } from '../../../shared/methods/terminals.ts'
import { isOnlyReports } from '../../../shared/terminal-reports.ts'
import { call, desktop, subscribe } from '../../host/client.ts'
import { PAGE_ID } from '../../host/page-id.ts'
import { toastFailure } from '../../ui/toast.ts'

/** A full scrollback would slow every switch of boards, so older lines come when the user scrolls up or searches. */
const FIRST_SCROLLBACK = 40

interface ConnectionEvents {
  /** The host's screen has been drawn at the host's size. */
  onScreen: () => void
  /** Whether the terminal has the size that this view asked for, rather than another client's. */
  onSize: (isOwn: boolean) => void
  /** They did not arrive, and will not. */
  onLostKeys: (keys: string) => void
  /** Whether keys are held back until the next screen. */
  onHolding: (isHolding: boolean) => void
  onError: (error: unknown) => void
}

/** A terminal may close at any moment; its card then goes too, so these failures need no message. */
const ignore = (): void => {}

export interface Connection {
  /** Resolves once the xterm has the whole scrollback. */
  loadOlderLines: () => Promise<void>
  close: () => void
}

/** Joins an xterm to a terminal of the host. */
export function connect(
  xterm: Terminal,
  terminalId: string,
  { onScreen, onSize, onLostKeys, onHolding, onError }: ConnectionEvents,
): Connection {
  const from = { terminalId, client: PAGE_ID }
  // A viewer behind a slow network must never hold an agent up.
  const viewing = { ...from, skips: desktop.inBrowser }
  let viewer = { id: 0, drawn: 0 }
  let exited = false
  /** Keys were lost with the link. Later ones would be half a line, so they wait for the user to see the screen. */
  let hasLostKeys = false
  let hasOlderLines = true
  let loading: PromiseWithResolvers<void> | undefined

  function drawScreen(screen: Extract<TerminalOutput, { type: 'screen' }>): void {
    viewer = { id: screen.viewerId, drawn: 0 }
    exited = false
    hasLostKeys = false
    onHolding(false)
    hasOlderLines = screen.hasOlderLines
    let fromBottom = 0
    // In the write queue, so that output from before a stall cannot land on the new screen.
    xterm.write('', () => {
      fromBottom = xterm.buffer.active.baseY - xterm.buffer.active.viewportY
      xterm.reset()
      xterm.resize(screen.cols, screen.rows)
    })
    xterm.write(screen.data, () => {
      if (fromBottom > 0) xterm.scrollLines(-fromBottom)
      onScreen()
      if (!screen.hasOlderLines) loading?.resolve()
    })
  }

  function draw(output: TerminalOutput): void {
    if (output.type === 'screen') return drawScreen(output)
    if (output.type === 'size') {
      onSize(output.isOwn)
      return xterm.write('', () => xterm.resize(output.cols, output.rows))
    }
    if (output.type === 'exit') {
      exited = true
      return
    }
    const sentTo = viewer
    xterm.write(output.data, () => {
      sentTo.drawn += output.data.length
      if (sentTo.drawn < ACKNOWLEDGE_EVERY_CHARS) return
      call('terminals.acknowledge', { terminalId, viewerId: sentTo.id, chars: sentTo.drawn }).catch(ignore)
      sentTo.drawn = 0
    })
  }

  let detach = subscribe('terminals.attach', { ...viewing, scrollback: FIRST_SCROLLBACK }, draw, onError)
  async function loadOlderLines(): Promise<void> {
    if (hasOlderLines && !loading) {
      loading = Promise.withResolvers()
      // In this order, so that the terminal's size stays with this client.
      const detachEarlier = detach
      detach = subscribe('terminals.attach', viewing, draw, onError)
      detachEarlier()
    }
    return loading?.promise
  }
  function type(data: string): void {
    if (exited) return
    const keep = (): void => void (isOnlyReports(data) || onLostKeys(data))
    if (hasLostKeys) return keep()
    const typedAt = viewer
    call('terminals.write', { ...from, data }).catch((error: unknown) => {
      if (hasCode(error, 'machine-offline')) {
        hasLostKeys = typedAt === viewer
        onHolding(hasLostKeys)
        keep()
      } else if (data.length > 1000 || (hasCode(error, 'host-lost') && !isOnlyReports(data)))
        toastFailure(error)
    })
  }
  const listeners = [
    xterm.onData(type),
    xterm.onScroll((top) => {
      // Not during a selection, which drawing afresh would drop.
      if (top < Math.min(FIRST_SCROLLBACK / 2, xterm.buffer.active.baseY) && !xterm.hasSelection())
        void loadOlderLines()
    }),
  ]
  return {
    loadOlderLines,
    close() {
      detach()
      for (const listener of listeners) listener.dispose()
    },
  }
}
