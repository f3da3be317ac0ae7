import { once } from 'node:events'
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http'
import type { AddressInfo } from 'node:net'
import { text } from 'node:stream/consumers'

type Route = (response: ServerResponse, request: IncomingMessage & { body: string }) => unknown

/** A loopback API that demands the key. Any path without a route answers with a balance, and echoes the header. */
export async function startKeyedApi(key: string, routes: Record<string, Route> = {}) {
  const requests: (IncomingMessage & { body: string })[] = []
  const server = createServer(async (incoming, response) => {
    const request = Object.assign(incoming, { body: await text(incoming) })
    requests.push(request)
    if (request.headers.authorization !== `Bearer ${key}`) return response.writeHead(401).end('Wrong key')
    const route = routes[request.url!]
    if (route) route(response, request)
    else response.end(JSON.stringify({ balance: 4217, sent: request.headers.authorization }))
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  return {
    requests,
    origin: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    stop: () => void server.close().closeAllConnections(),
  }
}
