import type { Terminal } from '@xterm/xterm'
import { ACKNOWLEDGE_EVERY_CHARS } from '../../shared/limits.ts'
import { call, subscribe } from '../host/client.ts'
import { toastFailure } from '../ui/toast.tsx'

interface ConnectionEvents {
  /** The host's screen has been drawn at the host's size. */
  onScreen: () => void
  onError: (error: unknown) => void
}

/** A terminal may close at any moment; its card then goes too, so these failures need no message. */
const ignore = (): void => {}

export function reportSize(terminalId: string, { cols, rows }: Terminal): void {
  call('terminals.resize', { terminalId, cols: Math.min(cols, 1000), rows: Math.min(rows, 500) }).catch(
    ignore,
  )
}

/** Joins an xterm to a terminal of the host until the returned function is called. */
export function connect(
  xterm: Terminal,
  terminalId: string,
  { onScreen, onError }: ConnectionEvents,
): () => void {
  let viewer = { id: 0, drawn: 0 }
  let exited = false

  const typing = xterm.onData((data) => {
    if (!exited)
      call('terminals.write', { terminalId, data }).catch(data.length > 1000 ? toastFailure : ignore)
  })
  const detach = subscribe(
    'terminals.attach',
    { terminalId },
    (output) => {
      if (output.type === 'exit') exited = true
      else if (output.type === 'screen') {
        viewer = { id: output.viewerId, drawn: 0 }
        exited = false
        // In the write queue, so that output from before a stall cannot land on the new screen.
        xterm.write('', () => {
          xterm.reset()
          xterm.resize(output.cols, output.rows)
        })
        xterm.write(output.data, onScreen)
      } else {
        const sentTo = viewer
        xterm.write(output.data, () => {
          sentTo.drawn += output.data.length
          if (sentTo.drawn < ACKNOWLEDGE_EVERY_CHARS) return
          call('terminals.acknowledge', { terminalId, viewerId: sentTo.id, chars: sentTo.drawn }).catch(
            ignore,
          )
          sentTo.drawn = 0
        })
      }
    },
    onError,
  )
  return () => {
    detach()
    typing.dispose()
  }
}
