// The one way in from a browser. Anyone may have the app's own files, and may offer a pairing code. All else goes
// over a socket, which opens only for a paired device.
import { once } from 'node:events'
import type { IncomingMessage, RequestListener, ServerResponse } from 'node:http'
import type { AddressInfo } from 'node:net'
import type { Duplex } from 'node:stream'
import { constants } from 'node:zlib'
import compression from 'compression'
import { RateLimiterMemory } from 'rate-limiter-flexible'
import serveStatic from 'serve-static'
import { WebSocketServer } from 'ws'
import { hasCode, toFailure } from '../../../shared/errors.ts'
import type { Address } from '../../../shared/methods/serving.ts'
import {
  CLOSE_CODES,
  CREDENTIAL_PREFIX,
  LINK_PROTOCOL,
  PAIRING_HEADER,
  PATHS,
} from '../../../shared/serving.ts'
import { http } from '../../platform/system/index.ts'
import { originsOf } from './addresses.ts'
import { GUARDING_HEADERS, refusalOf, type Refusal } from './admission.ts'
import { WEB_PAGE } from './app-files.ts'
import { nameOfBrowser } from './browser-names.ts'
import { AFTER_PAIRING, BEFORE_PAIRING } from './limits.ts'
import { hangUp, serveSocket, type SocketDeps } from './socket.ts'

export interface Door {
  port: number
  close: () => void
}

export type DoorDeps = SocketDeps & { files: string }
type Middleware = (
  request: IncomingMessage,
  response: ServerResponse,
  next: (error?: unknown) => void,
) => void

const NOT_PAIRED: Refusal = { status: 401, message: 'This browser is not paired.' }
const NOT_FOUND: Refusal = { status: 404, message: 'There is nothing here.' }
const TOO_MANY: Refusal = { status: 429, message: 'Too many tries. Wait a minute.' }
/** The page, its manifest and icons, and the files that the build has named after their content. */
const APP_FILE = /^\/(|manifest\.webmanifest|icon-\d+\.png|assets\/[\w-][\w.-]*)$/

const pathOf = ({ url = '' }: IncomingMessage): string => url.split('?')[0] ?? ''
const senderOf = ({ socket }: IncomingMessage): string => socket.remoteAddress ?? ''
const bearerOf = ({ headers }: IncomingMessage): string =>
  headers.authorization?.replace(/^Bearer /, '') ?? ''

function reply(response: ServerResponse, status: number, message: string): void {
  if (response.headersSent) return void response.destroy()
  response.writeHead(status, { 'content-type': 'text/plain; charset=utf-8', 'cache-control': 'no-store' })
  response.end(message)
}

const refuse = (response: ServerResponse, { status, message }: Refusal): void =>
  reply(response, status, message)

function fileServer(folder: string): RequestListener {
  const compress = compression({ brotli: { params: { [constants.BROTLI_PARAM_QUALITY]: 6 } } }) as Middleware
  const send = serveStatic(folder, {
    index: WEB_PAGE,
    redirect: false,
    cacheControl: false,
    setHeaders(response) {
      const isNamedByContent = pathOf(response.req).startsWith('/assets/')
      response.setHeader('cache-control', isNamedByContent ? 'max-age=31536000, immutable' : 'no-cache')
      response.setHeader('service-worker-allowed', '/')
    },
  })
  return (request, response) =>
    compress(request, response, () => send(request, response, () => refuse(response, NOT_FOUND)))
}

export async function openDoor(deps: DoorDeps, wanted: Address): Promise<Door> {
  const { devices, log } = deps
  let address = wanted
  const serveFile = fileServer(deps.files)
  const requests = new RateLimiterMemory({ points: BEFORE_PAIRING.requestsPerMinute, duration: 60 })
  const wrongCodes = new RateLimiterMemory({ points: BEFORE_PAIRING.wrongCodesPerMinute, duration: 60 })
  const isWithin = (limit: RateLimiterMemory, request: IncomingMessage): Promise<boolean> =>
    limit.consume(senderOf(request)).then(
      () => true,
      () => false,
    )

  const holderOf = (credential: string): string | undefined =>
    devices.holderOf(
      credential,
      originsOf(address).map(({ origin }) => origin),
    )

  async function pair(request: IncomingMessage, response: ServerResponse): Promise<void> {
    if (!(await isWithin(wrongCodes, request))) return refuse(response, TOO_MANY)
    const { [PAIRING_HEADER]: code, 'user-agent': agent, origin = '' } = request.headers
    const credential = devices.pair(String(code), { name: nameOfBrowser(agent), origin }, bearerOf(request))
    await wrongCodes.reward(senderOf(request))
    reply(response, 200, credential)
  }

  async function answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    response.setHeaders(GUARDING_HEADERS)
    const isRead = request.method === 'GET' || request.method === 'HEAD'
    // First, so that a foreign page cannot use up the user's own allowance.
    const refusal = refusalOf(request, originsOf(address), { needsOrigin: !isRead })
    if (refusal) return refuse(response.setHeader('connection', 'close'), refusal)
    if (!(await isWithin(requests, request))) return refuse(response, TOO_MANY)
    const path = pathOf(request)
    if (request.method === 'POST' && path === PATHS.pair) return pair(request, response)
    if (isRead && path === PATHS.device)
      return holderOf(bearerOf(request)) ? reply(response, 200, 'Paired.') : refuse(response, NOT_PAIRED)
    return isRead && APP_FILE.test(path) ? serveFile(request, response) : refuse(response, NOT_FOUND)
  }

  const sockets = new WebSocketServer({
    noServer: true,
    maxPayload: AFTER_PAIRING.messageBytes,
    handleProtocols: () => LINK_PROTOCOL,
  })
  async function upgrade(
    request: IncomingMessage,
    stream: Duplex,
    head: Buffer,
  ): Promise<Refusal | undefined> {
    const refusal = refusalOf(request, originsOf(address), { needsOrigin: true })
    if (refusal) return refusal
    if (pathOf(request) !== PATHS.link) return NOT_FOUND
    const protocols = request.headers['sec-websocket-protocol']?.split(/\s*,\s*/) ?? []
    const offered = protocols.find((protocol) => protocol.startsWith(CREDENTIAL_PREFIX)) ?? ''
    const deviceId = holderOf(offered.slice(CREDENTIAL_PREFIX.length))
    if (!deviceId) return (await isWithin(requests, request)) ? NOT_PAIRED : TOO_MANY
    if (devices.connectionsOf(deviceId) >= AFTER_PAIRING.socketsOfDevice) return TOO_MANY
    sockets.handleUpgrade(request, stream, head, (socket) => serveSocket(deps, deviceId, socket, stream))
    return undefined
  }

  const server = http.createServer({
    maxHeaderSize: BEFORE_PAIRING.headerBytes,
    headersTimeout: BEFORE_PAIRING.headerMs,
    requestTimeout: BEFORE_PAIRING.headerMs,
    connectionsCheckingInterval: BEFORE_PAIRING.headerMs,
  })
  server.maxConnections = BEFORE_PAIRING.connections
  server.on('request', (request, response) => {
    answer(request, response).catch((error: unknown) => {
      const isExpected = hasCode(error, 'link-used', 'too-many-devices')
      if (!isExpected) log('Serving a browser', error)
      const { message, hint } = toFailure(error)
      reply(
        response,
        isExpected ? 403 : 500,
        isExpected ? `${message} ${hint}` : 'That failed. The host’s log says why.',
      )
    })
  })
  server.on('upgrade', (request, stream, head) => {
    stream.on('error', () => {})
    const end = ({ status }: Refusal): void =>
      void stream.end(
        `HTTP/1.1 ${status} ${http.STATUS_CODES[status]}\r\nConnection: close\r\nContent-Length: 0\r\n\r\n`,
        () => stream.destroy(),
      )
    upgrade(request, stream, head).then(
      (refusal) => refusal && end(refusal),
      (error: unknown) => {
        log('Opening a browser’s socket', error)
        stream.destroy()
      },
    )
  })
  await once(server.listen(wanted.port, wanted.listen), 'listening')
  address = { ...wanted, port: (server.address() as AddressInfo).port }
  return {
    port: address.port,
    close() {
      server.close().closeAllConnections()
      for (const socket of sockets.clients) hangUp(socket, CLOSE_CODES.stopped)
    },
  }
}
