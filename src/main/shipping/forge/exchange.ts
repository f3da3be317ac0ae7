import { once } from 'node:events'
import type { IncomingMessage } from 'node:http'
import { buffer } from 'node:stream/consumers'
import { promisify } from 'node:util'
import { gunzip } from 'node:zlib'
import type { Network } from '../../platform/system/index.ts'

const TIME_LIMIT_MS = 30_000
const MOST_REDIRECTS = 5

export interface Question {
  method: string
  headers: Headers
  body: string | undefined
}

export interface Reply {
  status: number
  headers: Headers
  body: string
}

async function askOnce(
  network: Network,
  url: URL,
  { method, headers, body }: Question,
  signal: AbortSignal,
): Promise<Reply> {
  const sent = { ...Object.fromEntries(headers), 'accept-encoding': 'gzip' }
  const request = await network.request(url, { method, headers: sent, signal, timeout: TIME_LIMIT_MS })
  // An error after the reply has begun reaches its reader.
  request.on('error', () => {}).end(body)
  const [reply] = (await once(request, 'response', { signal })) as [IncomingMessage]
  const bytes = await buffer(reply)
  const isPacked = reply.headers['content-encoding'] === 'gzip' && bytes.length > 0
  return {
    status: reply.statusCode ?? 0,
    headers: new Headers(
      Object.entries(reply.headers).map(([name, value]): [string, string] => [name, String(value)]),
    ),
    body: String(isPacked ? await promisify(gunzip)(bytes) : bytes),
  }
}

/**
 * One request, with its redirects. Only a read follows one to another origin, and without the token. A write to
 * a renamed repository stays a write: `fetch` would make it a read, which Gitea answers as if all were well.
 */
export async function exchange(network: Network, address: string, question: Question): Promise<Reply> {
  const signal = AbortSignal.timeout(TIME_LIMIT_MS)
  const headers = new Headers(question.headers)
  let url = new URL(address)
  for (let redirects = 0; ; redirects++) {
    const reply = await askOnce(network, url, { ...question, headers }, signal)
    const location = reply.headers.get('location')
    const next = location ? URL.parse(location, url.href) : null
    const follows =
      question.method === 'GET'
        ? [301, 302, 303, 307, 308].includes(reply.status)
        : [301, 307, 308].includes(reply.status) && next?.origin === url.origin
    if (!next || !follows || redirects === MOST_REDIRECTS) return reply
    if (next.origin !== url.origin) headers.delete('authorization')
    url = next
  }
}
