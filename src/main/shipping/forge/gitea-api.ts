import { hasCode } from '../../../shared/errors.ts'
import type { Network } from '../../platform/system/index.ts'
import { Connection } from './connection.ts'

/** The largest page that a server gives by default. */
export const LIMIT = 50

/** Gitea's REST API. */
export class GiteaApi {
  readonly connection: Connection

  constructor(network: Network, server: string, token: string) {
    this.connection = new Connection(network, `${server}/api/v1`, token)
  }

  async allPages<Item>(path: string): Promise<Item[]> {
    const items: Item[] = []
    for (let page = 1; ; page++) {
      const response = await this.send('GET', `${path}&limit=${LIMIT}&page=${page}`)
      const more = (await response.json()) as Item[]
      items.push(...more)
      if (more.length === 0 || items.length >= Number(response.headers.get('x-total-count'))) return items
    }
  }

  find<Answer>(path: string): Promise<Answer | undefined> {
    return this.get<Answer>(path).catch((error: unknown) => {
      if (hasCode(error, 'forge-not-found')) return undefined
      throw error
    })
  }

  async get<Answer>(path: string): Promise<Answer> {
    return (await this.send('GET', path)).json().catch(() => {
      throw this.connection.failure(200, 'it is not what Gitea or Forgejo would say')
    }) as Promise<Answer>
  }

  async send(method: string, path: string, body?: object): Promise<Response> {
    const headers = { 'content-type': 'application/json', 'user-agent': 'Spinney' }
    const response = await this.connection.fetch(this.connection.apiUrl + path, {
      method,
      headers,
      body: body && JSON.stringify(body),
    })
    if (response.ok) return response
    const { message = '' } = (await response.json().catch(() => ({}))) as { message?: string }
    throw this.connection.failure(response.status, message)
  }
}
