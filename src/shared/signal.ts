import { tell } from './listeners.ts'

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
