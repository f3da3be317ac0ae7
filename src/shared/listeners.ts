/**
 * Calls a listener so that its fault harms neither the teller nor the other listeners. The fault is thrown again by
 * itself, where the process's handler of uncaught errors logs it.
 */
export function tell<Value>(listener: (value: Value) => void, value: Value): void {
  try {
    listener(value)
  } catch (error) {
    queueMicrotask(() => {
      throw error
    })
  }
}
