import type { Terminal } from '@xterm/xterm'
import { call } from '../../host/client.ts'
import { PAGE_ID } from '../../host/page-id.ts'
import type { Xterm } from './create-xterm.ts'

/** In less than this, programs cut their dialogs short. */
const USABLE = { cols: 80, rows: 24 }
const SMALLEST_FONT = 9
/** The width of a cell, as a share of the font's size. */
const CELL_WIDTH = 0.6
const SCROLL_BAR = 14

export interface Fit {
  terminalId: string
  fontSize: number
  /** In a small view the font shrinks and the view scrolls, so that the program keeps a usable size. */
  keepsUsable: boolean
  takesOver?: boolean
}

/** Asks for the size that fits the view. The xterm follows the host, which may have another client's to keep. */
export function fitTo({ terminal, fit }: Xterm, { terminalId, fontSize, keepsUsable, takesOver }: Fit): void {
  const width = terminal.element?.offsetWidth
  if (!width) return
  const fitting = Math.floor((width - SCROLL_BAR) / USABLE.cols / CELL_WIDTH)
  terminal.options.fontSize = keepsUsable ? Math.min(fontSize, Math.max(fitting, SMALLEST_FONT)) : fontSize
  const room = fit.proposeDimensions()
  if (!room || Number.isNaN(room.cols + room.rows)) return
  const cols = keepsUsable ? Math.max(room.cols, USABLE.cols) : room.cols
  const rows = keepsUsable ? Math.max(room.rows, USABLE.rows) : room.rows
  const size = { cols: Math.min(cols, 1000), rows: Math.min(rows, 500) }
  // A terminal may close at any moment, and its card then goes too.
  call('terminals.resize', { terminalId, client: PAGE_ID, takesOver, ...size }).catch(() => {})
}

/** Scrolls a view that is lower than its terminal to the last line with text, where programs ask their questions. */
export function showLastLine(terminal: Terminal): void {
  const { element, rows, buffer } = terminal
  const view = element?.parentElement
  if (!view) return
  const isBlank = (row: number): boolean =>
    !buffer.active
      .getLine(buffer.active.viewportY + row)
      ?.translateToString(true)
      .trim()
  let used = rows
  while (used > 0 && isBlank(used - 1)) used--
  view.scrollTop = (element.offsetHeight * used) / rows - view.clientHeight
}
