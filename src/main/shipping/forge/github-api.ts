import { Octokit } from '@octokit/core'
import { paginateRest } from '@octokit/plugin-paginate-rest'
import { messageOf, SpinneyError } from '../../../shared/errors.ts'
import type { Network } from '../../platform/system/index.ts'
import { Connection } from './connection.ts'

export interface Page<Node> {
  nodes: Node[]
  pageInfo: { hasNextPage: boolean; endCursor: string | null }
}

/** One field of a GraphQL answer that was left out. */
export interface FieldError {
  type?: string
  message: string
  path?: (string | number)[]
}

export const PAGE = 'pageInfo { hasNextPage endCursor }'

const Client = Octokit.plugin(paginateRest)
const GRAPHQL_STATUSES: Record<string, number> = { NOT_FOUND: 404, FORBIDDEN: 403, INSUFFICIENT_SCOPES: 403 }
const quiet = (): void => {}

interface OctokitFailure {
  status?: number
  cause?: unknown
  errors?: FieldError[]
  response?: {
    data?: { message?: string; errors?: (string | { message?: string; field?: string; code?: string })[] }
  }
}

function apiUrlOf(server: string): string {
  const { hostname } = new URL(server)
  return hostname === 'github.com' || hostname.endsWith('.ghe.com')
    ? `https://api.${hostname}`
    : `${server}/api/v3`
}

function ofOnePull(fields: string): string {
  return `query ($owner: String!, $repo: String!, $number: Int!${fields.includes('$after') ? ', $after: String' : ''}) {
    repository(owner: $owner, name: $repo) { pullRequest(number: $number) { ${fields} } }
  }`
}

export async function allPages<Node>(
  first: Page<Node> | undefined,
  next: (after: string | null) => Promise<Page<Node> | undefined>,
): Promise<Node[]> {
  const nodes: Node[] = []
  for (
    let page = first;
    page;
    page = page.pageInfo.hasNextPage ? await next(page.pageInfo.endCursor) : undefined
  )
    nodes.push(...page.nodes)
  return nodes
}

/** GitHub's REST and GraphQL APIs for one repository. */
export class GitHubApi {
  readonly connection: Connection
  readonly octokit: InstanceType<typeof Client>
  readonly at: { owner: string; repo: string }

  constructor(network: Network, server: string, token: string, repository: string) {
    const [owner = '', repo = ''] = repository.split('/')
    this.at = { owner, repo }
    this.connection = new Connection(network, apiUrlOf(server), token)
    this.octokit = new Client({
      baseUrl: this.connection.apiUrl,
      userAgent: 'Spinney',
      request: { fetch: this.connection.fetch },
      log: { debug: quiet, info: quiet, warn: quiet, error: quiet },
    })
  }

  graph<Answer>(query: string, variables: Record<string, unknown>): Promise<Answer> {
    return this.ask(this.octokit.graphql<Answer>(query, variables))
  }

  /** The repository's fields. GitHub sends the rest when it leaves one out, which `isBearable` may accept. */
  readRepository<Fields>(
    query: string,
    variables: object,
    isBearable: (error: FieldError) => boolean = () => false,
  ): Promise<{ repository: Fields; errors: FieldError[] }> {
    return this.ask(
      this.octokit.graphql<{ repository: Fields }>(query, { ...this.at, ...variables }).then(
        ({ repository }) => ({ repository, errors: [] }),
        (error: OctokitFailure & { data?: { repository: Fields | null } }) => {
          const { data, errors } = error
          if (data?.repository && errors?.every(isBearable)) return { repository: data.repository, errors }
          throw error
        },
      ),
    )
  }

  async readPull<Fields>(
    fields: string,
    number: number,
    after?: string | null,
    isBearable?: (error: FieldError) => boolean,
  ): Promise<Fields> {
    const { repository } = await this.readRepository<{ pullRequest: Fields }>(
      ofOnePull(fields),
      { number, after },
      isBearable,
    )
    return repository.pullRequest
  }

  /** Makes each failure a `SpinneyError`. */
  ask<Answer>(request: Promise<Answer>): Promise<Answer> {
    return request.catch((error: OctokitFailure) => {
      if (error.cause instanceof SpinneyError) throw error.cause
      const [first] = error.errors ?? []
      if (first) throw this.connection.failure(GRAPHQL_STATUSES[first.type ?? ''] ?? 422, first.message)
      const { message = messageOf(error), errors = [] } = error.response?.data ?? {}
      const details = errors.map((each) =>
        typeof each === 'string' ? each : (each.message ?? `${each.field} is ${each.code}`),
      )
      throw this.connection.failure(error.status ?? 500, details.join('; ') || message)
    })
  }
}
