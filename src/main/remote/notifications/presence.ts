import { PRESENCE_MS } from '../../../shared/serving.ts'
import { Signal } from '../../platform/system/index.ts'

/** Whether the user is at some window. One that has the focus does not say so: they may have walked away from it. */
export class Presence {
  /** The user has done something in a window, and so has seen what it was showing. */
  readonly looked = new Signal<void>()
  readonly left = new Signal<void>()
  /** A window has been used since this host started. */
  hasHadWindow = false
  private readonly clients = new Map<string, NodeJS.Timeout>()

  get isAtWindow(): boolean {
    return this.clients.size > 0
  }

  note(client: string, present: boolean): void {
    this.hasHadWindow = true
    if (!present) return this.leave(client)
    clearTimeout(this.clients.get(client))
    this.clients.set(client, setTimeout(() => this.leave(client), PRESENCE_MS).unref())
    this.looked.emit()
  }

  leave(client: string): void {
    clearTimeout(this.clients.get(client))
    if (this.clients.delete(client) && !this.isAtWindow) this.left.emit()
  }
}
