import type { Topic } from '../../../shared/contract.ts'
import { tell } from '../../../shared/listeners.ts'
import type { HostEvent, Place } from '../../../shared/methods/host.ts'

/** Tells listeners what has happened. One that throws harms neither the teller nor the others. */
export class Signal<Value> {
  private readonly listeners = new Set<(value: Value) => void>()

  /** Returns how to stop listening. */
  on(listener: (value: Value) => void): () => void {
    this.listeners.add(listener)
    return () => this.listeners.delete(listener)
  }

  emit(value: Value): void {
    for (const listener of [...this.listeners]) tell(listener, value)
  }
}

/** What the host tells its clients. */
export class Events extends Signal<HostEvent> {
  private readonly pending = new Map<string, HostEvent>()

  /** Equal changes within one turn of the event loop become one event. */
  changed(topic: Topic, place: Place = {}): void {
    if (this.pending.size === 0) {
      setImmediate(() => {
        const events = [...this.pending.values()]
        this.pending.clear()
        for (const event of events) this.emit(event)
      })
    }
    const event = { type: 'changed', topic, ...place } as const
    this.pending.set(JSON.stringify(event), event)
  }

  notice(title: string, body: string, about: Place & { failed?: boolean } = {}): void {
    this.emit({ type: 'notice', title, body, ...about })
  }
}
