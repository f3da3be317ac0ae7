import { createECDH, randomBytes } from 'node:crypto'
import { once } from 'node:events'
import { createServer, type IncomingHttpHeaders } from 'node:http'
import type { AddressInfo } from 'node:net'
import { buffer } from 'node:stream/consumers'
import ece from 'http_ece'

/** Stands in on loopback for a push service or a webhook. It answers with each of `statuses` in turn, and then 201. */
export async function startReceiver() {
  const posts: { url: URL; headers: IncomingHttpHeaders; body: Buffer }[] = []
  const statuses: number[] = []
  const server = createServer(async (request, response) => {
    posts.push({ url: new URL(request.url!, url), headers: request.headers, body: await buffer(request) })
    response.writeHead(statuses.shift() ?? 201).end()
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`

  // The keys that a browser makes for a subscription.
  const privateKey = createECDH('prime256v1')
  const [p256dh, auth] = [privateKey.generateKeys(), randomBytes(16)].map((key) => key.toString('base64url'))
  return {
    url,
    posts,
    statuses,
    subscription: { endpoint: `${url}/push`, p256dh, auth },
    decrypted: () =>
      posts.map(({ body }) =>
        JSON.parse(ece.decrypt(body, { version: 'aes128gcm', privateKey, authSecret: auth })),
      ),
    json: () => posts.map(({ body }) => JSON.parse(String(body))),
    close: () => server.close().closeAllConnections(),
  }
}
