// The user's own browser takes no proxy from Spinney, so a port that is taken here has to become another. The pages
// still name the old one, and would reach whatever holds it here. This passes HTTP on with those addresses changed.
import type { IncomingHttpHeaders, IncomingMessage, Server, ServerResponse } from 'node:http'
import type { Socket } from 'node:net'
import type { Duplex } from 'node:stream'
import { pipeline } from 'node:stream/promises'
import { http } from '../../platform/system/index.ts'
import { splice } from './dial.ts'

/** From a port to the one that stands for it. */
export type Moves = Map<number, number>

const ADDRESS = /((?:localhost|127\.0\.0\.1|\[::1\])(?::|%3A))(\d+)/gi
/** Not an event stream, whose end would be held back. */
const TEXT = /^(text\/(?!event-stream)|application\/(.*\+)?(javascript|json|xml))/i
/** At least as long as the longest address, and the character after it. */
const HELD_CHARS = 20
/** They would have the app answer with what cannot be changed, or with nothing new. */
const DROPPED = ['accept-encoding', 'if-none-match', 'if-modified-since']

export function translate(text: string, moves: Moves): string {
  return text.replace(ADDRESS, (whole, host: string, port: string) =>
    moves.has(Number(port)) ? `${host}${moves.get(Number(port))}` : whole,
  )
}

/** Bytes are read as Latin-1, which leaves every encoding that extends ASCII as it is. */
export async function* translateBody(body: AsyncIterable<Buffer>, moves: Moves): AsyncIterable<Buffer> {
  let held = ''
  for await (const chunk of body) {
    const text = held + chunk.toString('latin1')
    // An address may go on in the next chunk, so the end waits for it, and is never cut off inside one.
    const nearEnd = Math.max(0, text.length - HELD_CHARS)
    const across = [...text.matchAll(ADDRESS)].find((found) => found.index + found[0].length > nearEnd)
    const cut = Math.min(nearEnd, across?.index ?? nearEnd)
    held = text.slice(cut)
    yield Buffer.from(translate(text.slice(0, cut), moves), 'latin1')
  }
  yield Buffer.from(translate(held, moves), 'latin1')
}

function translateHeaders(headers: IncomingHttpHeaders, moves: Moves): IncomingHttpHeaders {
  return JSON.parse(translate(JSON.stringify(headers), moves)) as IncomingHttpHeaders
}

const reversed = (moves: Moves): Moves => new Map([...moves].map(([there, here]) => [here, there]))

async function passOn(
  request: IncomingMessage,
  response: ServerResponse,
  far: Duplex,
  moves: Moves,
): Promise<void> {
  const back = reversed(moves)
  const headers = translateHeaders(request.headers, back)
  for (const name of DROPPED) delete headers[name]
  const path = translate(request.url ?? '/', back)
  const asking = http.request({ method: request.method, path, headers, createConnection: () => far })
  const answer = await new Promise<IncomingMessage>((resolve, reject) => {
    request.pipe(asking.on('response', resolve).on('error', reject))
  })
  const { 'content-type': type = '', 'content-encoding': encoding } = answer.headers
  const isText = TEXT.test(type) && !encoding && answer.statusCode !== 206
  const given = translateHeaders(answer.headers, moves)
  if (isText) {
    delete given['content-length']
    // The next visit may have other ports.
    given['cache-control'] = 'no-store'
  }
  response.writeHead(answer.statusCode ?? 502, given).flushHeaders()
  await pipeline(isText ? translateBody(answer, moves) : answer, response)
}

/** Give it connections with `emit('connection', socket)`. */
export function translatingServer(dial: () => Duplex, moves: () => Moves): Server {
  const server = http.createServer((request, response) => {
    const far = dial()
    response.on('close', () => far.destroy())
    passOn(request, response, far, moves()).catch(() => response.destroy())
  })
  return server.on('upgrade', ({ method, url, headers }: IncomingMessage, socket: Socket, head: Buffer) => {
    const far = dial()
    const lines = Object.entries(headers).map(([name, value]) => `${name}: ${String(value)}\r\n`)
    far.write(translate(`${method} ${url} HTTP/1.1\r\n${lines.join('')}\r\n`, reversed(moves())), 'latin1')
    far.write(head)
    splice(socket, far)
  })
}
