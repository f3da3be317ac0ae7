// The wire protocol over a local socket: one JSON message a line, opened by a `hello` call.
import { rmSync } from 'node:fs'
import { connect, createServer as createSocketServer, type Socket } from 'node:net'
import { setTimeout as delay } from 'node:timers/promises'
import { hasCode, SpinneyError } from '../shared/errors.ts'
import { MAX_MESSAGE_CHARS } from '../shared/limits.ts'
import { createClient, createServer, type Message, type Peer, type RawCall } from '../shared/peer.ts'

/** Raised only when an older client could no longer be served. */
const PROTOCOL_VERSION = 1

export interface Link {
  call: RawCall
  close: () => void
  closed: Promise<void>
}

export interface Listener {
  connections: () => number
  close: () => void
}

function sender(socket: Socket): (message: Message) => void {
  return (message) => {
    const line = JSON.stringify(message)
    // It fails the one call, where the other side would drop the connection.
    if (line.length > MAX_MESSAGE_CHARS)
      throw new SpinneyError(
        'too-large',
        'That is larger than the limit of 48 MiB for one message.',
        'Send less at once.',
      )
    if (socket.writable) socket.write(`${line}\n`)
  }
}

function feed(socket: Socket, peer: Peer): void {
  let partial = ''
  socket.setEncoding('utf8')
  socket.on('data', (chunk: string) => {
    const lines = chunk.split('\n')
    lines[0] = partial + lines[0]
    partial = lines.pop() ?? ''
    try {
      if (partial.length > MAX_MESSAGE_CHARS) throw new Error('Message too large')
      for (const line of lines) peer.receive(JSON.parse(line) as Message)
    } catch {
      socket.destroy()
    }
  })
  // `close` follows every error.
  socket.on('error', () => {})
  socket.on('close', () =>
    peer.close(new SpinneyError('host-lost', 'Spinney’s host ended before it answered.', 'Try again.')),
  )
}

/** Null if nothing listens there. */
export async function openLink(path: string, token?: string): Promise<Link | null> {
  const socket = connect(path)
  try {
    await new Promise((resolve, reject) => socket.once('connect', resolve).once('error', reject))
    const client = createClient(sender(socket))
    feed(socket, client)
    const closed = new Promise<void>((resolve) => socket.once('close', () => resolve()))
    await client.call('hello', { version: PROTOCOL_VERSION, token })
    return { call: client.call, close: () => socket.destroy(), closed }
  } catch (error) {
    socket.destroy()
    if (hasCode(error, 'ENOENT', 'ECONNREFUSED', 'ECONNRESET', 'EAGAIN', 'host-lost')) return null
    throw error
  }
}

/** Waits for a process that was just started to listen. Null if `giveUp` says so first. */
export async function awaitLink(path: string, giveUp: () => boolean, token?: string): Promise<Link | null> {
  for (;;) {
    const lastTry = giveUp()
    const link = await openLink(path, token)
    if (link || lastTry) return link
    await delay(10)
  }
}

/** The caller must hold the lock that goes with `path`, since a stale socket file is replaced. */
export async function listen(
  path: string,
  greet: (token: string | undefined) => RawCall,
  onConnectionsChanged: () => void,
): Promise<Listener> {
  const sockets = new Set<Socket>()
  const server = createSocketServer((socket) => {
    let handle: RawCall | undefined
    const answer: RawCall = async (method, input, options) => {
      if (handle) return handle(method, input, options)
      const { version, token } = input as { version?: number; token?: string }
      if (method !== 'hello' || version !== PROTOCOL_VERSION) {
        throw new SpinneyError(
          'version-mismatch',
          'Another version of Spinney is running on this data folder.',
          'Quit it, or run `spinney host stop` with that version.',
        )
      }
      handle = greet(token)
      return { version }
    }
    feed(socket, createServer(sender(socket), answer))
    sockets.add(socket)
    onConnectionsChanged()
    socket.on('close', () => {
      sockets.delete(socket)
      onConnectionsChanged()
    })
  })
  if (process.platform !== 'win32') rmSync(path, { force: true })
  await new Promise<void>((resolve, reject) => server.once('error', reject).listen(path, resolve))
  return {
    connections: () => sockets.size,
    close() {
      server.close()
      for (const socket of sockets) socket.destroySoon()
    },
  }
}
