import { Octokit } from '@octokit/core'
import { paginateRest } from '@octokit/plugin-paginate-rest'
import { messageOf, SpinneyError } from '../../../shared/errors.ts'
import type { Check, PullRequest, Ticket, TicketKind, TicketPage } from '../../../shared/methods/forge.ts'
import { Connection } from './connection.ts'
import {
  hasNextPage,
  loginOf,
  PAGE_SIZE,
  pickFor,
  sameName,
  toOrigin,
  toTicket,
  type Discussion,
  type Forge,
  type Lookup,
  type Merging,
  type Opening,
  type PullOrigin,
  type Remark,
} from './forge.ts'
import {
  batchQuery,
  QUERIES,
  toPullRequest,
  type MergeSettings,
  type Page,
  type PullNode,
  type ThreadNode,
} from './github-queries.ts'

const Client = Octokit.plugin(paginateRest)
const LOOKUPS_IN_A_BATCH = 50
const GRAPHQL_STATUSES: Record<string, number> = { NOT_FOUND: 404, FORBIDDEN: 403, INSUFFICIENT_SCOPES: 403 }
const quiet = (): void => {}

interface OctokitFailure {
  status?: number
  cause?: unknown
  errors?: { type?: string; message: string }[]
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

/** GitHub and GitHub Enterprise. */
export class GitHub implements Forge {
  private readonly connection: Connection
  private readonly octokit: InstanceType<typeof Client>
  private readonly at: { owner: string; repo: string }

  constructor(server: string, token: string, repository: string) {
    const [owner = '', repo = ''] = repository.split('/')
    this.at = { owner, repo }
    this.connection = new Connection(apiUrlOf(server), token)
    this.octokit = new Client({
      baseUrl: this.connection.apiUrl,
      userAgent: 'Spinney',
      request: { fetch: this.connection.fetch },
      log: { debug: quiet, info: quiet, warn: quiet, error: quiet },
    })
  }

  async login(): Promise<string> {
    return (await this.ask(this.octokit.request('GET /user'))).data.login
  }

  async search(kind: TicketKind, query: string, page: number): Promise<TicketPage> {
    const paging = { per_page: PAGE_SIZE, page, sort: 'updated' } as const
    if (query) {
      // These would widen the search to other repositories, whose numbers mean something else here.
      const words = query.replace(/\b(repo|org|user):\S*/g, '')
      const q = `repo:${this.at.owner}/${this.at.repo} is:open is:${kind === 'pull' ? 'pull-request' : 'issue'} ${words}`
      const { data, headers } = await this.ask(this.octokit.request('GET /search/issues', { q, ...paging }))
      return { tickets: data.items.map(toTicket), more: hasNextPage(headers.link) }
    }
    const listing = { ...this.at, ...paging, state: 'open', direction: 'desc' } as const
    if (kind === 'pull') {
      const { data, headers } = await this.ask(
        this.octokit.request('GET /repos/{owner}/{repo}/pulls', listing),
      )
      return { tickets: data.map((pull) => ({ ...toTicket(pull), kind })), more: hasNextPage(headers.link) }
    }
    // GitHub counts pull requests as issues too.
    const { data, headers } = await this.ask(
      this.octokit.request('GET /repos/{owner}/{repo}/issues', listing),
    )
    return {
      tickets: data.map(toTicket).filter((ticket) => ticket.kind === kind),
      more: hasNextPage(headers.link),
    }
  }

  async ticket(number: number): Promise<Ticket & { body: string }> {
    const { data } = await this.ask(
      this.octokit.request('GET /repos/{owner}/{repo}/issues/{issue_number}', {
        ...this.at,
        issue_number: number,
      }),
    )
    return { ...toTicket(data), body: data.body ?? '' }
  }

  async remarks(number: number): Promise<Remark[]> {
    const route = 'GET /repos/{owner}/{repo}/issues/{issue_number}/comments'
    const comments = await this.ask(
      this.octokit.paginate(route, { ...this.at, issue_number: number, per_page: 100 }),
    )
    return comments.map(({ user, body }) => ({ author: loginOf(user), body: body ?? '' }))
  }

  async origin(number: number): Promise<PullOrigin> {
    const { data } = await this.ask(
      this.octokit.request('GET /repos/{owner}/{repo}/pulls/{pull_number}', {
        ...this.at,
        pull_number: number,
      }),
    )
    return toOrigin(data)
  }

  async pullRequests(lookups: Lookup[]): Promise<(PullRequest | null)[]> {
    const found: (PullRequest | null)[] = []
    for (let start = 0; start < lookups.length; start += LOOKUPS_IN_A_BATCH) {
      const batch = lookups.slice(start, start + LOOKUPS_IN_A_BATCH)
      const variables = Object.fromEntries(
        batch.map((each, index) => [`at${index}`, 'number' in each ? each.number : each.branch]),
      )
      type Answer = {
        repository: (MergeSettings & Record<`at${number}`, PullNode | Page<PullNode> | null>) | null
      }
      const { repository } = await this.ask(
        this.octokit
          .graphql<Answer>(batchQuery(batch), { ...this.at, ...variables })
          .catch((error: OctokitFailure & { data?: Answer }) => {
            // One pull request that is gone must not hide the others.
            if (error.data?.repository && error.errors?.every(({ type }) => type === 'NOT_FOUND'))
              return error.data
            throw error
          }),
      )
      for (const [index, lookup] of batch.entries()) {
        const answer = repository?.[`at${index}`]
        const node =
          answer && 'nodes' in answer && 'branch' in lookup
            ? pickFor(lookup, answer.nodes, (each) => ({
                repository: each.headRepository?.nameWithOwner,
                branch: each.headRefName,
                open: each.state === 'OPEN',
                head: each.headRefOid,
              }))
            : (answer as PullNode | null)
        found.push(node && repository ? await this.complete(node, repository) : null)
      }
    }
    return found
  }

  async objections(number: number): Promise<Discussion[]> {
    const threads = await this.allPages(
      number,
      QUERIES.threads,
      (pull) => pull.reviewThreads as Page<ThreadNode>,
    )
    const reviews = (await this.readPull(QUERIES.reviews, number)).latestOpinionatedReviews?.nodes ?? []
    const toRemark = ({ author, body }: (typeof threads)[number]['comments']['nodes'][number]): Remark => ({
      author: loginOf(author),
      body,
    })
    return [
      ...reviews
        .filter(({ state, body }) => state === 'CHANGES_REQUESTED' && body)
        .map((review) => ({ path: null, line: null, remarks: [toRemark(review)] })),
      ...threads
        .filter(({ isResolved }) => !isResolved)
        .map(({ path, line, originalLine, comments }) => ({
          path,
          line: line ?? originalLine,
          remarks: comments.nodes.map(toRemark),
        })),
    ]
  }

  async log({ jobId }: Check): Promise<string> {
    if (jobId === null) return ''
    const { data } = await this.ask(
      this.octokit.request('GET /repos/{owner}/{repo}/actions/jobs/{job_id}/logs', {
        ...this.at,
        job_id: jobId,
      }),
    )
    const log = data instanceof ArrayBuffer ? Buffer.from(data).toString() : String(data ?? '')
    // What follows the last error is the runner tidying up.
    const lineEnd = log.includes('##[error]') ? log.indexOf('\n', log.lastIndexOf('##[error]')) : -1
    return lineEnd < 0 ? log : log.slice(0, lineEnd)
  }

  async open({ head, ...rest }: Opening): Promise<number> {
    const from = `${head.repository.split('/')[0]}:${head.branch}`
    const isFork = !sameName(head.repository, `${this.at.owner}/${this.at.repo}`)
    const request = {
      ...this.at,
      ...rest,
      head: from,
      head_repo: isFork ? head.repository : undefined,
    }
    return (await this.ask(this.octokit.request('POST /repos/{owner}/{repo}/pulls', request))).data.number
  }

  async markReady({ number }: PullRequest): Promise<void> {
    const { id } = await this.readPull(QUERIES.id, number)
    await this.ask(this.octokit.graphql(QUERIES.markReady, { id }))
  }

  async merge({ number, mergeQueue }: PullRequest, { head, method, title, body }: Merging): Promise<void> {
    if (mergeQueue === 'required') {
      const { id } = await this.readPull(QUERIES.id, number)
      return void (await this.ask(this.octokit.graphql(QUERIES.enqueue, { id, head })))
    }
    const request = {
      ...this.at,
      pull_number: number,
      sha: head,
      merge_method: method,
      commit_title: title,
      commit_message: body,
    }
    await this.ask(this.octokit.request('PUT /repos/{owner}/{repo}/pulls/{pull_number}/merge', request))
  }

  async isProtected(branch: string): Promise<boolean> {
    return (
      await this.ask(
        this.octokit.request('GET /repos/{owner}/{repo}/branches/{branch}', { ...this.at, branch }),
      )
    ).data.protected
  }

  private async complete(node: PullNode, settings: MergeSettings): Promise<PullRequest> {
    const rollup = node.statusCheckRollup
    const contexts = rollup
      ? await this.allPages(
          node.number,
          QUERIES.contexts,
          (pull) => pull.statusCheckRollup?.contexts,
          rollup.contexts,
        )
      : []
    const threads = await this.allPages(
      node.number,
      QUERIES.threadStates,
      (pull) => pull.reviewThreads,
      node.reviewThreads,
    )
    return toPullRequest(node, settings, contexts, threads)
  }

  private async allPages<Node>(
    number: number,
    query: string,
    pageIn: (pull: PullNode) => Page<Node> | undefined,
    first?: Page<Node>,
  ): Promise<Node[]> {
    let page = first ?? pageIn(await this.readPull(query, number))
    const nodes = [...(page?.nodes ?? [])]
    while (page?.pageInfo.hasNextPage) {
      page = pageIn(await this.readPull(query, number, page.pageInfo.endCursor))
      nodes.push(...(page?.nodes ?? []))
    }
    return nodes
  }

  private async readPull(query: string, number: number, after?: string | null): Promise<PullNode> {
    type Answer = { repository: { pullRequest: PullNode } }
    return (await this.ask(this.octokit.graphql<Answer>(query, { ...this.at, number, after }))).repository
      .pullRequest
  }

  private ask<Answer>(request: Promise<Answer>): Promise<Answer> {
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
