// The wire protocol over a local socket: one JSON message a line, opened by a `hello` call.
import { rmSync } from 'node:fs'
import { connect, createServer as createSocketServer } from 'node:net'
import type { Duplex } from 'node:stream'
import { setTimeout as delay } from 'node:timers/promises'
import { hasCode, SpinneyError } from '../shared/errors.ts'
import { MAX_MESSAGE_CHARS } from '../shared/limits.ts'
import { createClient, createServer, type Message, type Peer, type RawCall } from '../shared/peer.ts'
import { credentialOf, isCredential } from './credentials.ts'
import { socketPath } from './data-folder.ts'
import type { Mailbox } from './mailbox.ts'
import { agreeOnVersion, PROTOCOLS, type Hello, type Service, type Welcome } from './protocols.ts'

export interface Link extends Welcome {
  call: RawCall
  close: () => void
  closed: Promise<void>
}

interface Serving {
  capabilities: string[]
  /** Answers whoever has the credential. */
  asUser: RawCall
  /** Throws if the token is no agent's. Without it, no agent is served. */
  asAgent?: (token: string) => RawCall
  /** Runs the answer to each of a caller's calls. */
  around?: (hello: Hello, answer: () => Promise<unknown>) => Promise<unknown>
  onConnectionsChanged: () => void
  /** Another way in, for agents only. */
  mailbox?: Mailbox
}

export type Asking = Pick<Hello, 'token' | 'withinChanges' | 'heavyPlace'>

export interface Listener {
  connections: () => number
  close: () => void
}

function sender(socket: Duplex): (message: Message) => void {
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

function parseMessage(line: string): Message | null {
  try {
    return JSON.parse(line) as Message | null
  } catch {
    return null
  }
}

/** Only a peer that breaks the wire's own rules is cut off. */
function feed(socket: Duplex, peer: Peer): void {
  let partial = ''
  socket.setEncoding('utf8')
  socket.on('data', (chunk: string) => {
    const lines = chunk.split('\n')
    lines[0] = partial + lines[0]
    partial = lines.pop() ?? ''
    if (partial.length > MAX_MESSAGE_CHARS) return void socket.destroy()
    for (const line of lines) {
      const message = parseMessage(line)
      if (!message) return void socket.destroy()
      peer.receive(message)
    }
  })
  // `close` follows every error.
  socket.on('error', () => {})
  socket.on('close', () =>
    peer.close(new SpinneyError('host-lost', 'Spinney’s host ended before it answered.', 'Try again.')),
  )
}

/** Opens a link over a connection that has been made. */
export async function greet(
  connection: Duplex,
  service: Service,
  caller: Asking & Pick<Hello, 'credential'>,
): Promise<Link> {
  const client = createClient(sender(connection))
  feed(connection, client)
  const closed = new Promise<void>((resolve) => connection.once('close', () => resolve()))
  const { oldest, newest } = PROTOCOLS[service]
  const hello: Hello = { version: oldest, newest, ...caller }
  const welcome = (await client.call('hello', hello)) as Welcome
  return { ...welcome, call: client.call, close: () => connection.destroy(), closed }
}

/** As the user, or with a token as that agent. Null if the service is not running. */
export async function openLink(
  home: string,
  service: Service,
  { token, ...circumstances }: Asking = {},
): Promise<Link | null> {
  const socket = connect(socketPath(home, service))
  try {
    await new Promise((resolve, reject) => socket.once('connect', resolve).once('error', reject))
    const identity = token ? { token } : { credential: credentialOf(home, service) }
    return await greet(socket, service, { ...circumstances, ...identity })
  } catch (error) {
    socket.destroy()
    if (hasCode(error, 'ENOENT', 'ECONNREFUSED', 'ECONNRESET', 'EAGAIN', 'host-lost')) return null
    throw error
  }
}

/** Waits for a process that was just started to listen. Null if `giveUp` says so first. */
export async function awaitLink(
  home: string,
  service: Service,
  giveUp: () => boolean,
  asking?: Asking,
): Promise<Link | null> {
  for (;;) {
    const lastTry = giveUp()
    const link = await openLink(home, service, asking)
    if (link || lastTry) return link
    await delay(10)
  }
}

/** The caller must hold the service's lock, since a stale socket file is replaced. */
export async function listen(
  home: string,
  service: Service,
  { capabilities, asUser, asAgent, around, onConnectionsChanged, mailbox }: Serving,
): Promise<Listener> {
  function identify({ token, credential }: Hello, takesUser: boolean): RawCall {
    if (token && asAgent) return asAgent(token)
    if (takesUser && isCredential(home, service, credential)) return asUser
    throw new SpinneyError(
      'no-credential',
      'The caller did not show that it is the user or one of their agents.',
      'Use the `spinney` command that came with the running version.',
    )
  }
  const sockets = new Set<Duplex>()
  function accept(socket: Duplex, takesUser: boolean): void {
    let handle: RawCall | undefined
    const answer: RawCall = async (method, input, options) => {
      if (handle) return handle(method, input, options)
      const hello = { version: 0, ...(method === 'hello' && (input as Partial<Hello>)) }
      const welcome: Welcome = { version: agreeOnVersion(service, hello), capabilities }
      const call = identify(hello, takesUser)
      handle = around ? (...request) => around(hello, () => call(...request)) : call
      return welcome
    }
    feed(socket, createServer(sender(socket), answer))
    sockets.add(socket)
    onConnectionsChanged()
    socket.on('close', () => {
      sockets.delete(socket)
      onConnectionsChanged()
    })
  }
  const server = createSocketServer((socket) => accept(socket, true))
  // Before anyone can connect, so that two clients never both make one.
  credentialOf(home, service)
  const path = socketPath(home, service)
  if (process.platform !== 'win32') rmSync(path, { force: true })
  await new Promise<void>((resolve, reject) => server.once('error', reject).listen(path, resolve))
  // A sandboxed process can often read the user's credential, which must be no way out of its sandbox.
  mailbox?.serve((stream) => accept(stream, false))
  return {
    connections: () => sockets.size,
    close() {
      server.close()
      for (const socket of sockets) socket.end(() => socket.destroy())
      mailbox?.close()
    },
  }
}
