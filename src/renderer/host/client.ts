import type { Call, Input, Item, MethodName, Output } from '../../shared/contract.ts'
import type { Bridge, BrowserBridge } from '../../shared/desktop.ts'
import { hasCode } from '../../shared/errors.ts'
import { createClient, type CallOptions, type RawCall } from '../../shared/peer.ts'
import { useMachineStore } from './machine-store.ts'
import { outOfReach, waitsOutBreak } from './patience.ts'
import { HERE, learnPlaces, machineOf, type Placed } from './places.ts'

declare global {
  interface Window {
    spinney: Bridge | BrowserBridge
  }
}

export const desktop = window.spinney

const client = createClient(desktop.sendToHost)
desktop.onHostMessage(client.receive)

/** Keeps a stream open, across a change of host, until the returned function is called. */
type Subscribe<Within = unknown> = <Name extends MethodName>(
  method: Name,
  input: Input<Name> & Within,
  onItem: (item: Item<Name>) => void,
  onError: (error: unknown) => void,
) => () => void

interface HostClient {
  call: Call
  subscribe: Subscribe
}

function refuseIfAway(name: string): void {
  const machine = useMachineStore.getState().all.find((each) => each.name === name)
  if (machine && machine.state !== 'connected') throw outOfReach(name)
}

/** The host here holds the link, and passes the call on. */
function relayedTo(machine: string): RawCall {
  return async (method, input, { signal, onItem } = {}) => {
    if (!waitsOutBreak(method)) refuseIfAway(machine)
    const learning = (item: unknown): void => {
      learnPlaces(machine, item)
      onItem?.(item)
    }
    const answer = await client.call(
      'machines.call',
      { machine, method, input },
      { signal, onItem: learning },
    )
    learnPlaces(machine, answer)
    return answer
  }
}

/** The client of one machine's host. */
export function on(machine: string): HostClient {
  const call = (machine === HERE ? client.call : relayedTo(machine)) as Call
  const subscribe: Subscribe = (method, input, onItem, onError) => {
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
  return { call, subscribe }
}

export const here = on(HERE)

/** Calls the host of the place that the input names. A call that names none has to say which, with `on`. */
export function call<Name extends MethodName>(
  method: Name,
  input: Input<Name> & Placed,
  options?: CallOptions<Item<Name>>,
): Promise<Output<Name>> {
  return on(machineOf(input)).call(method, input, options)
}

export const subscribe: Subscribe<Placed> = (method, input, onItem, onError) =>
  on(machineOf(input)).subscribe(method, input, onItem, onError)

/** On this machine and on every other, also one that is added later. */
export function subscribeEverywhere<Name extends MethodName>(
  method: Name,
  input: Input<Name>,
  onItem: (item: Item<Name>, machine: string) => void,
  onError: (error: unknown) => void,
): () => void {
  function fromElsewhere({ machine, item }: Item<'machines.follow'>): void {
    learnPlaces(machine, item)
    onItem(item as Item<Name>, machine)
  }
  const stops = [
    here.subscribe(method, input, (item) => onItem(item, HERE), onError),
    here.subscribe('machines.follow', { method, input }, fromElsewhere, onError),
  ]
  return () => stops.forEach((stop) => stop())
}
