import { hasCode } from '../../../shared/errors.ts'
import type {
  Check,
  Discussion,
  PullRequest,
  Remark,
  Ticket,
  TicketKind,
  TicketPage,
} from '../../../shared/methods/forge.ts'
import type { Network } from '../../platform/system/index.ts'
import {
  hasNextPage,
  PAGE_SIZE,
  sameName,
  toOrigin,
  toRemark,
  toTicket,
  type Forge,
  type Lookup,
  type Merging,
  type Opening,
  type PullOrigin,
  type Purpose,
} from './forge.ts'
import { GitHubApi } from './github-api.ts'
import { GitHubDiscussions } from './github-discussions.ts'
import { mergePull } from './github-merging.ts'
import { readPulls } from './github-pulls.ts'

const MARK_READY =
  'mutation ($id: ID!) { markPullRequestReadyForReview(input: { pullRequestId: $id }) { clientMutationId } }'

/** GitHub and GitHub Enterprise. */
export class GitHub implements Forge {
  private readonly api: GitHubApi
  private readonly repository: string
  private readonly discussions: GitHubDiscussions

  constructor(network: Network, server: string, token: string, repository: string) {
    this.api = new GitHubApi(network, server, token, repository)
    this.repository = repository
    this.discussions = new GitHubDiscussions(this.api)
  }

  async login(): Promise<string> {
    return (await this.api.ask(this.api.octokit.request('GET /user'))).data.login
  }

  async search(kind: TicketKind, query: string, page: number): Promise<TicketPage> {
    const paging = { per_page: PAGE_SIZE, page, sort: 'updated' } as const
    if (query) {
      // These would widen the search to other repositories, whose numbers mean something else here.
      const words = query.replace(/\b(repo|org|user):\S*/g, '')
      // A search does not follow a rename.
      const q = `repo:${await this.currentName(this.repository)} is:open is:${kind === 'pull' ? 'pull-request' : 'issue'} ${words}`
      const { data, headers } = await this.api.ask(
        this.api.octokit.request('GET /search/issues', { q, ...paging }),
      )
      return { tickets: data.items.map(toTicket), more: hasNextPage(headers.link) }
    }
    const listing = { ...this.api.at, ...paging, state: 'open', direction: 'desc' } as const
    if (kind === 'pull') {
      const { data, headers } = await this.api.ask(
        this.api.octokit.request('GET /repos/{owner}/{repo}/pulls', listing),
      )
      return { tickets: data.map((pull) => ({ ...toTicket(pull), kind })), more: hasNextPage(headers.link) }
    }
    // GitHub counts pull requests as issues too.
    const { data, headers } = await this.api.ask(
      this.api.octokit.request('GET /repos/{owner}/{repo}/issues', listing),
    )
    return {
      tickets: data.map(toTicket).filter((ticket) => ticket.kind === kind),
      more: hasNextPage(headers.link),
    }
  }

  async ticket(number: number): Promise<Ticket & { body: string }> {
    const { data } = await this.api.ask(
      this.api.octokit.request('GET /repos/{owner}/{repo}/issues/{issue_number}', {
        ...this.api.at,
        issue_number: number,
      }),
    )
    return { ...toTicket(data), body: data.body ?? '' }
  }

  async remarks(number: number): Promise<Remark[]> {
    const route = 'GET /repos/{owner}/{repo}/issues/{issue_number}/comments'
    const comments = await this.api.ask(
      this.api.octokit.paginate(route, { ...this.api.at, issue_number: number, per_page: 100 }),
    )
    return comments.map(({ user, body, created_at }) => toRemark(user, body ?? '', created_at))
  }

  async origin(number: number): Promise<PullOrigin> {
    const { data } = await this.api.ask(
      this.api.octokit.request('GET /repos/{owner}/{repo}/pulls/{pull_number}', {
        ...this.api.at,
        pull_number: number,
      }),
    )
    return toOrigin(data)
  }

  async currentName(repository: string): Promise<string> {
    const [owner = '', repo = ''] = repository.split('/')
    try {
      return (await this.api.ask(this.api.octokit.request('GET /repos/{owner}/{repo}', { owner, repo }))).data
        .full_name
    } catch (error) {
      if (hasCode(error, 'forge-not-found', 'forge-forbidden')) return repository
      throw error
    }
  }

  pullRequests(lookups: Lookup[], purpose: Purpose): Promise<(PullRequest | null)[]> {
    return readPulls(
      {
        api: this.api,
        currentName: (repository) => this.currentName(repository),
        discussionsOf: (pull) => this.discussions.read(pull, purpose),
      },
      lookups,
    )
  }

  async comment({ number }: PullRequest, body: string): Promise<void> {
    const route = 'POST /repos/{owner}/{repo}/issues/{issue_number}/comments'
    await this.api.ask(this.api.octokit.request(route, { ...this.api.at, issue_number: number, body }))
  }

  reply(_pull: PullRequest, thread: Discussion, text: string): Promise<void> {
    return this.discussions.reply(thread, text)
  }

  resolve(thread: Discussion, resolved: boolean): Promise<void> {
    return this.discussions.resolve(thread, resolved)
  }

  async retarget({ number }: PullRequest, base: string): Promise<void> {
    const route = 'PATCH /repos/{owner}/{repo}/pulls/{pull_number}'
    await this.api.ask(this.api.octokit.request(route, { ...this.api.at, pull_number: number, base }))
  }

  async describe({ number }: PullRequest, body: string): Promise<void> {
    const route = 'PATCH /repos/{owner}/{repo}/pulls/{pull_number}'
    await this.api.ask(this.api.octokit.request(route, { ...this.api.at, pull_number: number, body }))
  }

  async log({ jobId }: Check): Promise<string> {
    if (jobId === null) return ''
    const { data } = await this.api.ask(
      this.api.octokit.request('GET /repos/{owner}/{repo}/actions/jobs/{job_id}/logs', {
        ...this.api.at,
        job_id: jobId,
      }),
    )
    const log = data instanceof ArrayBuffer ? Buffer.from(data).toString() : String(data ?? '')
    // What follows the last error is the runner tidying up.
    const lineEnd = log.includes('##[error]') ? log.indexOf('\n', log.lastIndexOf('##[error]')) : -1
    return lineEnd < 0 ? log : log.slice(0, lineEnd)
  }

  async open({ head, ...rest }: Opening): Promise<number> {
    const source = await this.currentName(head.repository)
    const request = {
      ...this.api.at,
      ...rest,
      head: `${source.split('/')[0]}:${head.branch}`,
      head_repo: sameName(head.repository, this.repository) ? undefined : source,
    }
    return (await this.api.ask(this.api.octokit.request('POST /repos/{owner}/{repo}/pulls', request))).data
      .number
  }

  async markReady({ number }: PullRequest): Promise<void> {
    const { id } = await this.api.readPull<{ id: string }>('id', number)
    await this.api.graph(MARK_READY, { id })
  }

  merge(pull: PullRequest, merging: Merging): Promise<void> {
    return mergePull(this.api, pull, merging)
  }

  async isProtected(branch: string): Promise<boolean> {
    return (
      await this.api.ask(
        this.api.octokit.request('GET /repos/{owner}/{repo}/branches/{branch}', { ...this.api.at, branch }),
      )
    ).data.protected
  }
}
