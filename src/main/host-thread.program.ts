// The app's own host. In a thread of its own it loads while Electron starts, and never holds up the window.
import { enableCompileCache, flushCompileCache } from 'node:module'
import { join } from 'node:path'
import { parentPort, workerData, type MessagePort } from 'node:worker_threads'
import { createServer, type RawCall } from '../shared/peer.ts'
import { takeLock } from '../sockets/lock.ts'
import { createLog } from '../sockets/log.ts'
import type { Host } from './host.ts'

const { home, calls } = workerData as { home: string; calls: MessagePort }
const SAVE_CODE_AFTER_MS = 1000

function serve(port: MessagePort, handle: RawCall): void {
  port.on('message', createServer((message) => port.postMessage(message), handle).receive)
}

async function start(): Promise<Host | null> {
  // Only a look, which spares loading a host that could not start.
  const unlock = takeLock(home, 'host')
  if (!unlock) return null
  unlock()
  enableCompileCache(join(home, 'window', 'Host Code Cache'))
  process.on('uncaughtException', (error) => createLog(home)('Unexpected fault', error))
  const host = await (await import('./host.ts')).startHost(home)
  if (!host) return null
  serve(calls, host.call)
  setTimeout(flushCompileCache, SAVE_CODE_AFTER_MS)
  return host
}

const starting = start()
// The answer to `started` carries the failure.
starting.catch(() => {})
serve(parentPort!, async (step) => {
  const host = await starting
  if (step === 'started') return host !== null
  if (step === 'hasWork') return host?.hasWork()
  return step === 'stop' ? host?.stop() : host?.stopped
})
