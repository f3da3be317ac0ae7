// Where agents reach the host: hooks at /hook and tools at /mcp. The port is remembered, so that an agent that
// outlives a host finds the next one.
import { once } from 'node:events'
import type { IncomingMessage, ServerResponse } from 'node:http'
import type { AddressInfo } from 'node:net'
import { hasCode, toFailure } from '../../shared/errors.ts'
import { MAX_MESSAGE_CHARS } from '../../shared/limits.ts'
import type { Worktrees } from '../checkouts/worktrees/index.ts'
import type { Foundations } from '../platform/foundations.ts'
import { http } from '../platform/system/index.ts'
import type { Agents } from '../running/agents/index.ts'
import type { Dispatcher } from './dispatcher.ts'

type Deps = Foundations & { agents: Agents; worktrees: Worktrees; dispatch: Dispatcher }

export interface Loopback {
  url: string
  close: () => void
}

function reply(response: ServerResponse, status: number, body: object): void {
  if (!response.headersSent) response.writeHead(status, { 'content-type': 'application/json' })
  response.end(JSON.stringify(body))
}

/** Undefined if it is too long, or no JSON. */
async function readJson(request: IncomingMessage): Promise<unknown> {
  let text = ''
  try {
    for await (const chunk of request.setEncoding('utf8')) {
      text += chunk
      if (text.length > MAX_MESSAGE_CHARS) return undefined
    }
    return JSON.parse(text)
  } catch {
    return undefined
  }
}

async function serve(
  { agents, worktrees, dispatch }: Deps,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  const { host, origin, authorization = '' } = request.headers
  // A web page can reach loopback too, but cannot leave out its Origin or choose its Host.
  if (origin !== undefined || host !== `127.0.0.1:${request.socket.localPort}`)
    return reply(response, 403, { error: 'Only agents on this machine may call this.' })
  const caller = agents.callerFor(authorization.replace(/^Bearer /, ''))
  if (request.url !== '/hook' && request.url !== '/mcp')
    return reply(response, 404, { error: 'Use /hook or /mcp.' })
  if (request.method !== 'POST') return reply(response, 405, { error: 'Use POST.' })
  const body = await readJson(request)
  if (body === undefined) return reply(response, 400, { error: 'Send JSON.' })

  const hungUp = new AbortController()
  response.on('close', () => hungUp.abort())
  if (request.url === '/hook')
    return reply(response, 200, await agents.onHook(caller.agentId, body, hungUp.signal))

  // Loaded on first use, since it would slow every start.
  const [{ createToolServer }, { StreamableHTTPServerTransport }] = await Promise.all([
    import('../../sockets/tool-server.ts'),
    import('@modelcontextprotocol/sdk/server/streamableHttp.js'),
  ])
  const server = createToolServer(dispatch(caller), () => worktrees.get(caller.worktreeId))
  // Without sessions there is nothing that a restart could lose.
  const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: undefined })
  hungUp.signal.addEventListener('abort', () => void server.close())
  await server.connect(transport)
  await transport.handleRequest(request, response, body)
  if ((body as { method?: unknown } | null)?.method === 'tools/list') agents.onToolsListed(caller.agentId)
}

export async function openLoopback(deps: Deps): Promise<Loopback> {
  const { store, log } = deps
  const server = http.createServer((request, response) => {
    serve(deps, request, response).catch((error: unknown) => {
      if (!hasCode(error, 'unknown-agent')) log(`Serving ${request.url}`, error)
      reply(response, hasCode(error, 'unknown-agent') ? 401 : 500, { error: toFailure(error).message })
    })
  })
  const listen = (port: number): Promise<unknown> => once(server.listen(port, '127.0.0.1'), 'listening')
  await listen(store.get<{ port: number }>('SELECT port FROM loopback')?.port ?? 0).catch(() => listen(0))
  const { port } = server.address() as AddressInfo
  store.run('REPLACE INTO loopback (rowid, port) VALUES (1, ?)', port)
  return { url: `http://127.0.0.1:${port}`, close: () => server.close().closeAllConnections() }
}
