// The one wire protocol, used between window and host, CLI and host, and host and terminal host.
// A call may stream items before its result; a subscription is a call that streams until cancelled.
import { cancelled, fromFailure, toFailure } from './errors.ts'
import type { Failure } from './failure.ts'
import { tell } from './listeners.ts'

export type Message =
  | { type: 'call'; id: number; method: string; input: unknown }
  | { type: 'cancel'; id: number }
  | { type: 'item' | 'result'; id: number; value: unknown }
  | { type: 'error'; id: number; error: Failure }

export interface CallOptions<Item = unknown> {
  signal?: AbortSignal
  onItem?: (item: Item) => void
}

export type RawCall = (method: string, input: unknown, options?: CallOptions) => Promise<unknown>

export interface Peer {
  receive: (message: Message) => void
  /** Ends every call in flight. */
  close: (reason: Error) => void
}

interface PendingCall {
  resolve: (value: unknown) => void
  reject: (error: Error) => void
  onItem?: (item: unknown) => void
}

export function createClient(send: (message: Message) => void): Peer & { call: RawCall } {
  const pending = new Map<number, PendingCall>()
  let lastId = 0
  let closed: Error | undefined

  return {
    async call(method, input, { signal, onItem } = {}) {
      if (closed) throw closed
      if (signal?.aborted) throw cancelled()
      const id = ++lastId
      const cancel = (): void => {
        send({ type: 'cancel', id })
        pending.get(id)?.reject(cancelled())
        pending.delete(id)
      }
      signal?.addEventListener('abort', cancel)
      try {
        return await new Promise((resolve, reject) => {
          pending.set(id, { resolve, reject, onItem })
          send({ type: 'call', id, method, input })
        })
      } finally {
        pending.delete(id)
        signal?.removeEventListener('abort', cancel)
      }
    },
    receive(message) {
      const call = pending.get(message.id)
      if (message.type === 'item' && call?.onItem) tell(call.onItem, message.value)
      else if (message.type === 'result') call?.resolve(message.value)
      else if (message.type === 'error') call?.reject(fromFailure(message.error))
    },
    close(reason) {
      closed = reason
      for (const call of pending.values()) call.reject(reason)
    },
  }
}

export function createServer(send: (message: Message) => void, handle: RawCall): Peer {
  const running = new Map<number, AbortController>()

  async function answer(id: number, method: string, input: unknown): Promise<void> {
    const controller = new AbortController()
    running.set(id, controller)
    const reply = (message: Message): void => {
      if (!controller.signal.aborted) send(message)
    }
    try {
      const onItem = (value: unknown): void => reply({ type: 'item', id, value })
      reply({ type: 'result', id, value: await handle(method, input, { signal: controller.signal, onItem }) })
    } catch (error) {
      reply({ type: 'error', id, error: toFailure(error) })
    } finally {
      running.delete(id)
    }
  }

  return {
    receive(message) {
      if (message.type === 'call') void answer(message.id, message.method, message.input)
      else if (message.type === 'cancel') running.get(message.id)?.abort()
    },
    close() {
      for (const controller of running.values()) controller.abort()
    },
  }
}

/** How a subscription's handler waits for its caller to leave. */
export function untilAborted(signal: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    if (signal.aborted) resolve()
    else signal.addEventListener('abort', () => resolve(), { once: true })
  })
}
