// One browser tab's socket. It speaks the protocol of every other client, as the user.
import type { Duplex } from 'node:stream'
import { RateLimiterMemory, type RateLimiterRes } from 'rate-limiter-flexible'
import type { WebSocket } from 'ws'
import { cancelled, SpinneyError } from '../../../shared/errors.ts'
import type { Caller } from '../../../shared/method.ts'
import { createServer, type Message, type RawCall } from '../../../shared/peer.ts'
import { FAR_SILENCE_LIMIT_MS } from '../../../shared/remote.ts'
import { CLOSE_CODES } from '../../../shared/serving.ts'
import type { Log } from '../../../sockets/log.ts'
import { reclaimMemorySoon } from '../../../sockets/reclaim.ts'
import type { Devices } from './devices.ts'
import { AFTER_PAIRING } from './limits.ts'

/** A page sees a message only once it is whole, and would take a long one on a slow network for silence. */
const PIECE_BYTES = 16 * 1024
/** Time for the browser to learn why. */
const FAREWELL_MS = 500
const INVALID_DATA = 1007

export interface SocketDeps {
  devices: Devices
  dispatch: (caller: Caller) => RawCall
  log: Log
}

/** From this moment nothing is sent on it or taken from it, whether or not the browser agrees. */
export function hangUp(socket: WebSocket, code: number): void {
  socket.close(code)
  setTimeout(() => socket.terminate(), FAREWELL_MS).unref()
}

function readMessage(text: string): Message | undefined {
  try {
    const message = JSON.parse(text) as Message
    return typeof message.id === 'number' ? message : undefined
  } catch {
    return undefined
  }
}

function limited(call: RawCall): RawCall {
  let running = 0
  return async (...request) => {
    if (running >= AFTER_PAIRING.callsAtOnce)
      throw new SpinneyError('too-many-calls', 'This page has too many requests under way.', 'Reload it.')
    running++
    try {
      return await call(...request)
    } finally {
      running--
    }
  }
}

/** The browser gets lines of JSON, in pieces. It sends one message at a time. */
export function serveSocket(
  { devices, dispatch }: SocketDeps,
  deviceId: string,
  socket: WebSocket,
  stream: Duplex,
): void {
  const isOpen = (): boolean => socket.readyState === socket.OPEN
  function send(message: Message): void {
    if (!isOpen()) return
    if (socket.bufferedAmount > AFTER_PAIRING.unsentBytes) return socket.terminate()
    const bytes = Buffer.from(`${JSON.stringify(message)}\n`)
    for (let start = 0; start < bytes.length; start += PIECE_BYTES)
      socket.send(bytes.subarray(start, start + PIECE_BYTES))
  }
  const peer = createServer(send, limited(dispatch({ kind: 'user', deviceId })))

  const rate = new RateLimiterMemory({ points: AFTER_PAIRING.messagesPerSecond, duration: 1 })
  function slowDown({ msBeforeNext }: RateLimiterRes): void {
    if (socket.isPaused) return
    socket.pause()
    setTimeout(() => socket.resume(), msBeforeNext)
  }
  socket.on('message', (data: Buffer) => {
    if (!isOpen()) return
    const message = readMessage(data.toString())
    if (!message) return hangUp(socket, INVALID_DATA)
    peer.receive(message)
    rate.consume('').catch(slowDown)
  })

  const silence = setTimeout(() => socket.terminate(), FAR_SILENCE_LIMIT_MS)
  stream.on('data', () => silence.refresh())
  const disconnect = devices.connect(deviceId, () => hangUp(socket, CLOSE_CODES.revoked))
  socket.on('error', () => socket.terminate())
  socket.on('close', () => {
    clearTimeout(silence)
    peer.close(cancelled())
    disconnect()
    reclaimMemorySoon()
  })
}
