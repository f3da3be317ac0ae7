import type { Call } from '../../shared/contract.ts'
import { SpinneyError } from '../../shared/errors.ts'
import { createClient, type Message } from '../../shared/peer.ts'
import { SILENCE_LIMIT_MS } from '../../shared/remote.ts'
import type { CallLine } from '../../shared/resumable-calls.ts'
import { CREDENTIAL_PREFIX, LINK_PROTOCOL, PATHS } from '../../shared/serving.ts'

const LOOK_EVERY_MS = 500

export interface Socket extends Omit<CallLine, 'of'> {
  heardAt: number
  close: () => void
  /** With the host's code, if it gave one. */
  closed: Promise<number | undefined>
}

/** One WebSocket to the host, which is given up once it falls silent. Rejects if it does not open. */
export async function openSocket(credential: string): Promise<Socket> {
  const address = location.origin.replace(/^http/, 'ws') + PATHS.link
  const raw = new WebSocket(address, [LINK_PROTOCOL, CREDENTIAL_PREFIX + credential])
  raw.binaryType = 'arraybuffer'
  const client = createClient((message) => raw.readyState === raw.OPEN && raw.send(JSON.stringify(message)))
  const [opened, closed] = [Promise.withResolvers<void>(), Promise.withResolvers<number | undefined>()]
  const ended = new AbortController()
  const socket: Socket = {
    heardAt: Date.now(),
    rawCall: client.call,
    call: client.call as Call,
    isDead: () => ended.signal.aborted,
    close: () => end(),
    closed: closed.promise,
  }

  // It does not wait for the browser, which may take a minute to close a dead socket.
  function end(code?: number): void {
    const lost = new SpinneyError('host-lost', 'The connection is cut.', 'Try again once it is back.')
    ended.abort()
    clearInterval(watching)
    raw.close()
    client.close(lost)
    opened.reject(lost)
    closed.resolve(code)
  }
  // By the clock, which also counts the time that a phone slept.
  const look = (): void => void (Date.now() - socket.heardAt > SILENCE_LIMIT_MS && end())
  const watching = setInterval(look, LOOK_EVERY_MS)

  const decoder = new TextDecoder()
  let unfinished = ''
  function receive({ data }: MessageEvent<ArrayBuffer>): void {
    socket.heardAt = Date.now()
    const [first = '', ...more] = decoder.decode(data, { stream: true }).split('\n')
    const lines = [unfinished + first, ...more]
    unfinished = lines.pop() ?? ''
    for (const line of lines) client.receive(JSON.parse(line) as Message)
  }
  const { signal } = ended
  raw.addEventListener('open', () => opened.resolve(), { signal })
  raw.addEventListener('message', receive, { signal })
  raw.addEventListener('close', ({ code }) => end(code), { signal })
  await opened.promise
  return socket
}
