import { MessageChannel, Worker, type MessagePort } from 'node:worker_threads'
import { SpinneyError } from '../../shared/errors.ts'
import { createClient, type RawCall } from '../../shared/peer.ts'
import { programPath } from '../platform/system/index.ts'

export interface OwnHost {
  call: RawCall
  hasWork: () => Promise<unknown>
  stop: () => Promise<unknown>
  /** Rejects if the thread died. */
  stopped: Promise<unknown>
}

/** Starts the host in a thread of the app. Null if another host owns the data folder. */
export async function startOwnHost(home: string): Promise<OwnHost | null> {
  const { port1: calls, port2 } = new MessageChannel()
  const thread = new Worker(programPath('host-thread'), {
    workerData: { home, calls: port2 },
    transferList: [port2],
    // V8 lets this grow during the start, and an idle host never gives it back.
    resourceLimits: { maxYoungGenerationSizeMb: 3 },
  })
  const clientOf = (port: Worker | MessagePort): RawCall => {
    const client = createClient((message) => port.postMessage(message))
    port.on('message', client.receive)
    thread.on('error', ({ message }: Error) =>
      client.close(
        new SpinneyError(
          'host-failed',
          `Spinney’s host failed: ${message}`,
          'Open Spinney again. Agents and terminals are still running.',
        ),
      ),
    )
    return client.call
  }
  const [step, call] = [clientOf(thread), clientOf(calls)]
  if (await step('started', null))
    return {
      call,
      hasWork: () => step('hasWork', null),
      stop: () => step('stop', null),
      stopped: step('stopped', null),
    }
  await thread.terminate()
  return null
}
