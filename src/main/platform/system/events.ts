import type { Topic } from '../../../shared/contract.ts'
import type { HostEvent, Notice, Place } from '../../../shared/methods/host.ts'
import { Signal } from '../../../shared/signal.ts'

/** Tells once this turn of the event loop is over, so never amid a transaction. Equal values are told once. */
export class DeferredSignal<Value> extends Signal<Value> {
  private readonly pending = new Map<string, Value>()

  override emit(value: Value): void {
    if (this.pending.size === 0) {
      setImmediate(() => {
        const values = [...this.pending.values()]
        this.pending.clear()
        for (const each of values) super.emit(each)
      })
    }
    this.pending.set(JSON.stringify(value), value)
  }
}

/** What the host tells its clients. Features hear from each other through their own signals. */
export class Events {
  private readonly toClients = new Signal<HostEvent>()
  private readonly changes = new DeferredSignal<HostEvent>()

  constructor() {
    this.changes.on((event) => this.emit(event))
  }

  /** Returns how to stop. */
  relayToClient(send: (event: HostEvent) => void): () => void {
    return this.toClients.on(send)
  }

  emit(event: HostEvent): void {
    this.toClients.emit(event)
  }

  /** What clients have cached under this topic is stale. */
  changed(topic: Topic, place: Place = {}): void {
    this.changes.emit({ type: 'changed', topic, ...place })
  }

  notice(title: string, body: string, more: Omit<Notice, 'type' | 'title' | 'body'> = {}): void {
    this.emit({ type: 'notice', title, body, ...more })
  }
}
