import type { Terminal } from '@xterm/xterm'

function scroll(terminal: Terminal, lines: number, { clientX, clientY }: PointerEvent): void {
  if (terminal.buffer.active.type === 'normal' && terminal.modes.mouseTrackingMode === 'none')
    return terminal.scrollLines(lines)
  // A program that fills the screen scrolls by itself, and hears of the wheel.
  const wheel = {
    deltaY: Math.sign(lines),
    deltaMode: WheelEvent.DOM_DELTA_LINE,
    clientX,
    clientY,
    bubbles: true,
  }
  for (let step = 0; step < Math.abs(lines); step++)
    terminal.element?.dispatchEvent(new WheelEvent('wheel', wheel))
}

/** xterm scrolls only by the wheel. Returns how to stop. */
export function scrollByFinger(terminal: Terminal): () => void {
  const view = terminal.element!
  let lastY = 0
  function onDown(event: PointerEvent): void {
    lastY = event.clientY
    // The row under the finger is replaced as it scrolls.
    if (event.pointerType === 'touch') view.setPointerCapture(event.pointerId)
  }
  function onMove(event: PointerEvent): void {
    const lineHeight = view.offsetHeight / terminal.rows
    const lines = Math.trunc((lastY - event.clientY) / lineHeight)
    if (event.pointerType !== 'touch' || lines === 0) return
    lastY -= lines * lineHeight
    scroll(terminal, lines, event)
  }
  const stopped = new AbortController()
  view.addEventListener('pointerdown', onDown, { signal: stopped.signal })
  view.addEventListener('pointermove', onMove, { signal: stopped.signal })
  return () => stopped.abort()
}
