import type { Call, Input, Item, MethodName } from '../../shared/contract.ts'
import type { Bridge } from '../../shared/desktop.ts'
import { hasCode } from '../../shared/errors.ts'
import { createClient } from '../../shared/peer.ts'

declare global {
  interface Window {
    spinney: Bridge
  }
}

export const desktop = window.spinney

const client = createClient(desktop.sendToHost)
desktop.onHostMessage(client.receive)

export const call = client.call as Call

/** Keeps a stream open, across a change of host, until the returned function is called. */
export function subscribe<Name extends MethodName>(
  method: Name,
  input: Input<Name>,
  onItem: (item: Item<Name>) => void,
  onError: (error: unknown) => void,
): () => void {
  const controller = new AbortController()
  const open = (): void => {
    call(method, input, { signal: controller.signal, onItem }).catch((error: unknown) => {
      if (controller.signal.aborted) return
      if (hasCode(error, 'host-lost')) open()
      else onError(error)
    })
  }
  open()
  return () => controller.abort()
}
