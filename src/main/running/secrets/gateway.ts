// A loopback server that stands in for a key's API. The placeholder token says which key and whose request
// it is, so an SDK needs nothing changed but its base URL.
import { randomBytes } from 'node:crypto'
import { once } from 'node:events'
import type { IncomingMessage, Server, ServerResponse } from 'node:http'
import type { AddressInfo } from 'node:net'
import type { Output } from '../../../shared/contract.ts'
import { SpinneyError, toFailure } from '../../../shared/errors.ts'
import type { Worktrees } from '../../checkouts/worktrees/index.ts'
import type { Foundations } from '../../platform/foundations.ts'
import { http } from '../../platform/system/index.ts'
import type { Broker, Use } from './broker.ts'
import { apiOf, forward } from './forward.ts'
import type { UseLog } from './use-log.ts'

type Deps = Pick<Foundations, 'store'> & { broker: Broker; useLog: UseLog; worktrees: Worktrees }

const PLACEHOLDER = /spinney_placeholder_[0-9a-f]{40}/
const STATUS: Record<string, number> = {
  'unknown-token': 401,
  'api-failed': 502,
  'reply-unreadable': 502,
  'no-keychain': 503,
  'lender-away': 503,
  internal: 500,
}

function placeholderIn(value: string | string[] = ''): string | undefined {
  const text = String(value)
  return PLACEHOLDER.exec(/^basic /i.test(text) ? Buffer.from(text.slice(6), 'base64').toString() : text)?.[0]
}

export class Gateway {
  private readonly deps: Deps
  private readonly server: Server = http.createServer(
    { requestTimeout: 0 },
    (request, response) => void this.answer(request, response),
  )
  private listening: Promise<number> | undefined

  constructor(deps: Deps) {
    this.deps = deps
  }

  /** Agents that outlived the last host still have its address. */
  async recover(): Promise<void> {
    if (this.lastPort()) await this.port()
  }

  endpoint(use: Omit<Use, 'purpose'>): Promise<Output<'secrets.endpoint'>> {
    const { broker, store } = this.deps
    return broker.use(
      { ...use, purpose: 'The gateway’s address' },
      async ({ secrets }) => {
        const secret = secrets[0]!
        const { origin } = apiOf(secret)
        const port = await this.port()
        const owner = [secret.id, use.worktree.id, use.who]
        const sql = 'SELECT token FROM secret_placeholders WHERE secretId = ? AND worktreeId = ? AND who = ?'
        const token =
          store.get<{ token: string }>(sql, ...owner)?.token ??
          `spinney_placeholder_${randomBytes(20).toString('hex')}`
        store.run('REPLACE INTO secret_placeholders VALUES (?, ?, ?, ?, ?)', token, ...owner, port)
        return { baseUrl: `http://127.0.0.1:${port}`, token, origin }
      },
      () => 'Given',
    )
  }

  stop(): void {
    this.server.close()
    this.server.closeAllConnections()
  }

  private lastPort(): number {
    return (
      this.deps.store.get<{ port: number }>('SELECT port FROM secret_placeholders ORDER BY rowid DESC')
        ?.port ?? 0
    )
  }

  private port(): Promise<number> {
    const listen = async (port: number): Promise<number> => {
      await once(this.server.listen(port, '127.0.0.1'), 'listening')
      return (this.server.address() as AddressInfo).port
    }
    this.listening ??= listen(this.lastPort()).catch(() => listen(0))
    return this.listening
  }

  private identify({ headers, socket, method }: IncomingMessage): {
    name: string
    worktreeId: string
    who: string
  } {
    const isLocal = [`127.0.0.1:${socket.localPort}`, `localhost:${socket.localPort}`].includes(
      headers.host ?? '',
    )
    const token = Object.values(headers).map(placeholderIn).find(Boolean)
    const sql =
      'SELECT name, worktreeId, who FROM secret_placeholders JOIN secrets ON id = secretId WHERE token = ?'
    const owner = this.deps.store.get<{ name: string; worktreeId: string; who: string }>(sql, token ?? '')
    if (owner && isLocal && !headers.origin) return owner
    const refusal = owner
      ? new SpinneyError(
          'not-local',
          'The gateway does not answer web pages.',
          'Call it from a program, at its own address.',
        )
      : new SpinneyError(
          'unknown-token',
          'No header has a known placeholder token.',
          'Get one with api_endpoint or `spinney secret api NAME`.',
        )
    this.deps.useLog.add({
      who: owner?.who ?? 'Unknown',
      worktree: '',
      names: owner?.name ?? '',
      purpose: `${method} to the gateway`,
      outcome: `Refused: ${refusal.message}`,
    })
    throw refusal
  }

  private async answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const { broker, worktrees } = this.deps
    const left = new AbortController()
    response.on('close', () => response.writableFinished || left.abort())
    try {
      const { name, worktreeId, who } = this.identify(request)
      const headers = Object.fromEntries(
        Object.entries(request.headers).filter(([, value]) => !placeholderIn(value)),
      )
      await forward(
        broker,
        { worktree: worktrees.get(worktreeId), who, names: [name], signal: left.signal },
        { method: request.method ?? '', path: request.url ?? '', headers, body: request },
        (status, replied) => {
          response.writeHead(status, replied).flushHeaders()
          return response
        },
      )
    } catch (error) {
      // A reply that was cut short must not look complete.
      if (response.headersSent) return void response.destroy()
      const failure = toFailure(error)
      response
        .writeHead(STATUS[failure.code] ?? 403, { 'content-type': 'application/json' })
        .end(JSON.stringify({ error: failure }))
    }
  }
}
