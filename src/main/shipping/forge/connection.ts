// The only code that puts a token in a request. It does so for one origin, and a redirect to another drops it.
import { SpinneyError } from '../../../shared/errors.ts'
import { oneLine } from '../../../shared/quoting.ts'
import { explainNetworkFailure, type Network } from '../../platform/system/index.ts'
import { exchange, type Question, type Reply } from './exchange.ts'

const MOST_CACHED = 300
/** When a forge refuses for speed and does not say for how long. */
const DEFAULT_PAUSE_MS = 60_000

interface Cached {
  etag: string
  body: string
  headers: Headers
}

/** Requests to one forge: authorised, conditional where they can be, and held back while it rate-limits. */
export class Connection {
  readonly apiUrl: string
  readonly host: string
  readonly #token: string
  private readonly network: Network
  private readonly cache = new Map<string, Cached>()
  private pausedUntil = 0

  constructor(network: Network, apiUrl: string, token: string) {
    this.network = network
    this.apiUrl = apiUrl
    this.host = new URL(apiUrl).host
    this.#token = token
  }

  readonly fetch = async (url: string, init: RequestInit = {}): Promise<Response> => {
    if (Date.now() < this.pausedUntil) throw this.rateLimited()
    const headers = new Headers(init.headers)
    if (new URL(url).origin === new URL(this.apiUrl).origin)
      headers.set('authorization', `token ${this.#token}`)
    const question = { method: init.method ?? 'GET', headers, body: init.body as string | undefined }
    const reads = question.method === 'GET'
    const cached = reads ? this.cache.get(url) : undefined
    if (cached) headers.set('if-none-match', cached.etag)

    let response = await this.exchange(url, question)
    // A write that may have gone through is never sent twice.
    if (reads && response.status >= 500) response = await this.exchange(url, question)
    if (response.status >= 300 && response.status < 400 && response.status !== 304)
      throw this.failure(response.status, 'it redirects to where Spinney does not follow')
    const { body } = response
    if (cached && response.status === 304) return new Response(cached.body, { headers: cached.headers })
    this.noteRateLimit(response)
    const etag = response.headers.get('etag')
    if (reads && response.status === 200 && etag && response.headers.get('content-type')?.includes('json')) {
      this.cache.set(url, { etag, body, headers: response.headers })
      if (this.cache.size > MOST_CACHED) this.cache.delete(this.cache.keys().next().value ?? '')
    }
    return new Response(body || null, response)
  }

  /** What a refusal means to the user. `said` is the forge's own explanation. */
  failure(status: number, said: string): SpinneyError {
    const known: Record<number, [code: string, what: string, hint: string]> = {
      401: [
        'forge-unauthorized',
        'rejected the token',
        'Add a new one in Settings › Accounts, or run `gh auth login`.',
      ],
      403: [
        'forge-forbidden',
        'does not allow this',
        'Check that the token may read and write this repository’s issues and pull requests.',
      ],
      404: [
        'forge-not-found',
        'has no such thing',
        'Check the number, and that the token can see this repository.',
      ],
      405: ['not-mergeable', 'will not merge it now', 'Look at its checks, reviews and conflicts.'],
      409: ['head-moved', 'has a newer state than the one you saw', 'Look at it again, then retry.'],
      410: [
        'forge-not-found',
        'no longer has it',
        'It was deleted, or the repository has its issues turned off.',
      ],
      422: ['forge-refused', 'refused it', 'Mend what it reports, then try again.'],
    }
    const [code, what, hint] = known[status] ?? [
      'forge-failed',
      `answered with status ${status}`,
      'Try again in a moment.',
    ]
    return new SpinneyError(code, `${this.host} ${what}${said ? `: ${this.clean(said)}` : '.'}`, hint)
  }

  private exchange(url: string, question: Question): Promise<Reply> {
    return exchange(this.network, url, question).catch((error: unknown) => {
      const { reason, hint } = explainNetworkFailure(error)
      throw new SpinneyError('offline', `${this.host} cannot be reached: ${this.clean(reason)}`, hint)
    })
  }

  private clean(text: string): string {
    return oneLine(text.replaceAll(this.#token, '…')).slice(0, 500)
  }

  private noteRateLimit({ status, headers, body }: Reply): void {
    const spent = headers.get('x-ratelimit-remaining') === '0'
    const refused =
      status === 429 ||
      (status === 403 && (spent || headers.has('retry-after') || /rate limit/i.test(body))) ||
      // GraphQL says it with status 200.
      (spent && /"type":\s*"RATE_LIMIT/.test(body))
    if (!refused) return
    const wait =
      Number(headers.get('retry-after')) * 1000 ||
      (spent && Number(headers.get('x-ratelimit-reset')) * 1000 - Date.now())
    this.pausedUntil = Date.now() + (wait && wait > 0 ? wait : DEFAULT_PAUSE_MS)
    throw this.rateLimited()
  }

  private rateLimited(): SpinneyError {
    const until = new Date(this.pausedUntil).toLocaleTimeString([], { timeStyle: 'short' })
    return new SpinneyError(
      'rate-limited',
      `${this.host} has had too many requests.`,
      `Spinney asks again after ${until}.`,
    )
  }
}
