import { ACKNOWLEDGE_EVERY_CHARS } from '../shared/limits.ts'
import type { TerminalOutput } from '../shared/methods/terminals.ts'

/** A viewer this far behind pauses the program, until it is within one acknowledgement again. */
const PAUSE_AT_CHARS = 100_000
/** A viewer that holds the program up for this long is dropped, and gets a fresh screen when it speaks again. */
const STALL_MS = 1000

interface Viewer {
  send: (output: TerminalOutput) => void
  screenFor: (viewerId: number) => TerminalOutput
  unacknowledged: number
  /** It is dropped as soon as it is behind. */
  skips: boolean
  /** Set while it holds the program up. */
  stallTimer?: NodeJS.Timeout
  dropped: boolean
}

/** Flow control. Only attached viewers count, so a closed window never freezes an agent. */
export class Viewers {
  private readonly all = new Map<number, Viewer>()
  private readonly onPressureChanged: () => void
  private lastId = 0

  constructor(onPressureChanged: () => void) {
    this.onPressureChanged = onPressureChanged
  }

  get isEmpty(): boolean {
    return this.all.size === 0
  }

  get behind(): boolean {
    return [...this.all.values()].some(({ stallTimer }) => stallTimer !== undefined)
  }

  /** Returns how to remove it. */
  add(send: Viewer['send'], screenFor: Viewer['screenFor'], skips: boolean = false): () => void {
    const id = ++this.lastId
    const viewer: Viewer = { send, screenFor, skips, unacknowledged: 0, dropped: false }
    this.all.set(id, viewer)
    send(screenFor(id))
    return () => {
      this.all.delete(id)
      this.release(viewer)
    }
  }

  send(output: TerminalOutput): void {
    for (const viewer of this.all.values()) {
      if (output.type !== 'data') viewer.send(output)
      else if (!viewer.dropped) {
        viewer.send(output)
        viewer.unacknowledged += output.data.length
        if (viewer.unacknowledged <= PAUSE_AT_CHARS) continue
        if (viewer.skips) viewer.dropped = true
        else if (!viewer.stallTimer) this.hold(viewer)
      }
    }
  }

  acknowledge(id: number, chars: number): void {
    const viewer = this.all.get(id)
    if (!viewer) return
    viewer.unacknowledged = Math.max(0, viewer.unacknowledged - chars)
    viewer.stallTimer?.refresh()
    if (viewer.unacknowledged > ACKNOWLEDGE_EVERY_CHARS) return
    if (viewer.dropped) {
      viewer.dropped = false
      viewer.unacknowledged = 0
      viewer.send(viewer.screenFor(id))
    }
    this.release(viewer)
  }

  private hold(viewer: Viewer): void {
    viewer.stallTimer = setTimeout(() => {
      viewer.dropped = true
      this.release(viewer)
    }, STALL_MS)
    this.onPressureChanged()
  }

  private release(viewer: Viewer): void {
    clearTimeout(viewer.stallTimer)
    viewer.stallTimer = undefined
    this.onPressureChanged()
  }
}
