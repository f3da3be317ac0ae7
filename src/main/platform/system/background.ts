import { hasCode } from '../../../shared/errors.ts'
import { Signal } from '../../../shared/signal.ts'
import type { Log } from '../../../sockets/log.ts'

/** Work that no caller waits for. A headless host stays until there is none. */
export class Background {
  readonly changed = new Signal<void>()
  forGood = false
  private readonly running = new Map<Promise<unknown>, string>()
  private readonly controller = new AbortController()
  private readonly log: Log

  constructor(log: Log) {
    this.log = log
  }

  /** Aborts when the host stops. */
  get signal(): AbortSignal {
    return this.controller.signal
  }

  /** `label` tells the user what is running. A failure is logged. */
  run(label: string, work: Promise<unknown>): void {
    this.running.set(work, label)
    this.changed.emit()
    void work
      .catch((error: unknown) => {
        if (!this.signal.aborted && !hasCode(error, 'cancelled', 'ABORT_ERR')) this.log(label, error)
      })
      .finally(() => {
        this.running.delete(work)
        this.changed.emit()
      })
  }

  labels(): string[] {
    return [...new Set(this.running.values())]
  }

  /** `forGood`: the user is stopping everything, so the next host should not carry on by itself. */
  stop(forGood = false): void {
    this.forGood ||= forGood
    this.controller.abort()
  }
}
