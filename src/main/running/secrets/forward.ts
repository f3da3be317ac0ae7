// One request to a key's API. Whatever cannot be checked or masked is refused, never passed on.
import { once } from 'node:events'
import type { IncomingHttpHeaders, IncomingMessage } from 'node:http'
import type { Readable, Transform, Writable } from 'node:stream'
import { pipeline } from 'node:stream/promises'
import { createBrotliDecompress, createUnzip, createZstdDecompress } from 'node:zlib'
import { SpinneyError } from '../../../shared/errors.ts'
import type { Api } from '../../../shared/methods/secrets.ts'
import { explainNetworkFailure, type Network } from '../../platform/system/index.ts'
import type { Broker, Keys, Use } from './broker.ts'
import type { Mask } from './masking/masker.ts'
import type { StoredSecret } from './vault.ts'

export interface Request {
  method: string
  /** With its query. */
  path: string
  headers: IncomingHttpHeaders
  body: Readable
}

/** Gets the reply's status and masked headers, and returns where its masked body goes. */
export type Receiver = (status: number, headers: Record<string, string[]>) => Writable

const HOP_BY_HOP = /^(connection|keep-alive|proxy-.*|te|trailer|transfer-encoding|upgrade)$/
/** A range would let a value be read in pieces, and an override would get round the rules. */
const NOT_SENT =
  /^(host|expect|authorization|accept-encoding|(if-)?range|forwarded|x-(forwarded-.*|(http-)?method(-override)?|(original|rewrite)-url))$/
const NOT_RETURNED =
  /^(content-(length|encoding|md5|digest)|accept-ranges|alt-svc|strict-transport-security)$/
/** Servers disagree about what these mean, so a path with one cannot be held to a limit. */
const AMBIGUOUS = /%(2f|5c|2e|25|00)|;/i
const DECODERS = new Map<string, () => Transform>([
  ['gzip', createUnzip],
  ['x-gzip', createUnzip],
  ['deflate', createUnzip],
  ['br', createBrotliDecompress],
  ['zstd', createZstdDecompress],
])
const SILENCE_LIMIT_MS = 10 * 60_000

export function apiOf({ name, api }: StoredSecret): Api {
  if (api) return api
  throw new SpinneyError(
    'no-api',
    `${name} has no API address.`,
    'The user can give it one on the Secrets page. Or run a command with it.',
  )
}

function allowedAddress({ origin, methods, paths }: Api, { method, path }: Request): URL {
  const refuse = (message: string): SpinneyError =>
    new SpinneyError('request-not-allowed', message, 'The user sets this key’s limits on the Secrets page.')
  if (!/^\/(?![/\\])/.test(path)) throw refuse(`The path must start with one /, and lead to ${origin}.`)
  const address = new URL(origin + path)
  if (method === 'TRACE' || (methods.length > 0 && !methods.some((allowed) => allowed === method)))
    throw refuse(`This key may not be used for ${method}.`)
  const isBelow = (limit: string): boolean => `${address.pathname}/`.startsWith(limit.replace(/\/?$/, '/'))
  if (paths.length > 0 && (AMBIGUOUS.test(address.pathname) || !paths.some(isBelow)))
    throw refuse(`This key may be used only below ${paths.join(', ')}.`)
  return address
}

function decodersFor({ headers, statusCode }: IncomingMessage, method: string): Transform[] {
  if (method === 'HEAD' || statusCode === 204 || statusCode === 304) return []
  const codings =
    `${headers['content-encoding'] ?? ''},${headers['transfer-encoding'] ?? ''}`
      .toLowerCase()
      .match(/[^,\s]+/g) ?? []
  return codings
    .filter((coding) => coding !== 'identity' && coding !== 'chunked')
    .toReversed()
    .map((coding) => {
      const decoder = DECODERS.get(coding)
      if (decoder) return decoder()
      throw new SpinneyError(
        'reply-unreadable',
        'The reply is in an encoding that cannot be masked, so it was withheld.',
        'Ask the API for a plain reply.',
      )
    })
}

function maskedHeaders({ rawHeaders }: IncomingMessage, mask: Mask): Record<string, string[]> {
  const headers = new Map<string, string[]>()
  for (let index = 0; index < rawHeaders.length; index += 2) {
    const [written = '', value = ''] = rawHeaders.slice(index, index + 2)
    const name = written.toLowerCase()
    if (HOP_BY_HOP.test(name) || NOT_RETURNED.test(name) || mask.text(written) !== written) continue
    headers.set(name, [...(headers.get(name) ?? []), mask.text(value, 'latin1')])
  }
  return Object.fromEntries(headers)
}

async function exchange(
  network: Network,
  { secrets, values, mask, signal }: Keys,
  request: Request,
  receive: Receiver,
): Promise<number> {
  const secret = secrets[0]!
  const api = apiOf(secret)
  const address = allowedAddress(api, request)
  const passed = Object.entries(request.headers).filter(
    ([name]) => !HOP_BY_HOP.test(name) && !NOT_SENT.test(name),
  )
  const headers = {
    ...Object.fromEntries(passed),
    ...(request.headers['transfer-encoding'] && { 'transfer-encoding': 'chunked' }),
    'accept-encoding': 'gzip, br',
    [api.header.toLowerCase()]: api.format.replace('{value}', () => values[secret.name]!),
  }
  try {
    const outgoing = await network.request(address, {
      method: request.method,
      headers,
      signal,
      timeout: SILENCE_LIMIT_MS,
    })
    outgoing.on('timeout', () => outgoing.destroy(new Error('It was silent for ten minutes.')))
    // An error after the reply has begun reaches the pipeline below.
    request.body.pipe(outgoing).on('error', () => {})
    const [reply] = (await once(outgoing, 'response', { signal })) as [IncomingMessage]
    const status = reply.statusCode ?? 0
    try {
      const decoders = decodersFor(reply, request.method)
      await pipeline([reply, ...decoders, mask.stream(), receive(status, maskedHeaders(reply, mask))])
    } finally {
      if (!reply.complete) reply.destroy()
    }
    return status
  } catch (error) {
    if (error instanceof SpinneyError) throw error
    const { reason, hint } = explainNetworkFailure(error)
    throw new SpinneyError('api-failed', `The request to ${api.origin} failed: ${reason}`, hint)
  }
}

export async function forward(
  broker: Broker,
  use: Omit<Use, 'purpose'>,
  request: Request,
  receive: Receiver,
): Promise<void> {
  await broker.use(
    { ...use, purpose: `${request.method} ${request.path.split('?')[0]}` },
    (keys) => exchange(broker.network, keys, request, receive),
    (status) => `HTTP ${status}`,
  )
}
