import { once } from 'node:events'
import { request, type IncomingMessage, type OutgoingHttpHeaders } from 'node:http'
import { text } from 'node:stream/consumers'
import { WebSocket } from 'ws'
import type { Call } from '../../src/shared/contract.ts'
import { createClient } from '../../src/shared/peer.ts'

/** One request, with the path and the headers exactly as given. */
export async function ask(url: string, path: string, headers: OutgoingHttpHeaders = {}, method = 'GET') {
  const { hostname, port } = new URL(url)
  const sent = request({ hostname, port, path, method, headers, agent: false }).end()
  const [reply] = (await once(sent, 'response')) as [IncomingMessage]
  return { status: reply.statusCode, headers: reply.headers, body: await text(reply) }
}

/** What the page does with a pairing link. `at` is where the host listens, if the link leads to a proxy. */
export function offerLink(pairingUrl: string, headers: OutgoingHttpHeaders = {}, at = pairingUrl) {
  const { origin, hash } = new URL(pairingUrl)
  return ask(at, '/pair', { origin, 'spinney-pairing-code': hash.replace('#pair=', ''), ...headers }, 'POST')
}

/** A browser's socket. Rejects with the status if it is refused. */
export async function connectDevice(
  url: string,
  credential: string,
  headers: OutgoingHttpHeaders = { origin: url },
) {
  const socket = new WebSocket(`${url.replace('http', 'ws')}/link`, ['spinney', `credential.${credential}`], {
    headers,
  })
  const client = createClient((message) => socket.send(JSON.stringify(message)))
  const decoder = new TextDecoder()
  let unfinished = ''
  socket.on('message', (piece: Buffer) => {
    const lines = (unfinished + decoder.decode(piece, { stream: true })).split('\n')
    unfinished = lines.pop()!
    for (const line of lines) client.receive(JSON.parse(line))
  })
  const closed = new Promise<number>((resolve) => socket.on('close', resolve))
  void closed.then(() => client.close(new Error('closed')))
  await once(socket, 'open')
  return { socket, closed, call: client.call as Call }
}

/** Pairs a new device with a Spinney that is serving, and connects it. */
export async function pairDevice(call: Call) {
  const { pairingUrl } = await call('devices.invite', {})
  const url = new URL(pairingUrl).origin
  const credential = (await offerLink(pairingUrl)).body
  const device = await connectDevice(url, credential)
  return { ...device, url, credential, id: (await device.call('devices.greet', {})).deviceId! }
}
