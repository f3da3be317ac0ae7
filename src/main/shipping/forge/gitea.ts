import { hasCode } from '../../../shared/errors.ts'
import type { Check, PullRequest, Ticket, TicketKind, TicketPage } from '../../../shared/methods/forge.ts'
import { Connection } from './connection.ts'
import {
  allowedMethods,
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
  type RestTicket,
} from './forge.ts'
import type { Branch, Pull, Repository, Review, ReviewComment, User } from './gitea-shapes.ts'

/** Gitea has no draft flag: a title that starts so makes one. */
const DRAFT_PREFIX = /^(WIP:|\[WIP\])\s*/i
const OUTCOMES: Record<string, Check['state']> = {
  success: 'passed',
  pending: 'running',
  skipped: 'skipped',
  warning: 'skipped',
}
/** The largest page that a server gives by default. */
const LIMIT = 50
const toRemark = ({ user, body }: { user: User; body: string }): Remark => ({ author: loginOf(user), body })

/** Each reviewer's latest approval or request for changes. */
function verdictsIn(reviews: Review[]): Review[] {
  const verdicts = reviews.filter(({ state }) => state === 'APPROVED' || state === 'REQUEST_CHANGES')
  return [...new Map(verdicts.map((review) => [review.user?.login, review])).values()].filter(
    ({ dismissed }) => !dismissed,
  )
}

/** Gitea and Forgejo. */
export class Gitea implements Forge {
  private readonly connection: Connection
  private readonly repository: string
  private readonly root: string

  constructor(server: string, token: string, repository: string) {
    this.connection = new Connection(`${server}/api/v1`, token)
    this.repository = repository
    this.root = `/repos/${repository}`
  }

  async login(): Promise<string> {
    return (await this.get<{ login: string }>('/user')).login
  }

  async search(kind: TicketKind, q: string, page: number): Promise<TicketPage> {
    const query = new URLSearchParams({
      state: 'open',
      type: `${kind}s`,
      q,
      page: String(page),
      limit: String(PAGE_SIZE),
    })
    const response = await this.send('GET', `${this.root}/issues?${query}`)
    return {
      tickets: ((await response.json()) as RestTicket[]).map(toTicket),
      more: hasNextPage(response.headers.get('link')),
    }
  }

  async ticket(number: number): Promise<Ticket & { body: string }> {
    const issue = await this.get<RestTicket & { body: string }>(`${this.root}/issues/${number}`)
    return { ...toTicket(issue), body: issue.body }
  }

  async remarks(number: number): Promise<Remark[]> {
    return (await this.get<{ user: User; body: string }[]>(`${this.root}/issues/${number}/comments`)).map(
      toRemark,
    )
  }

  async origin(number: number): Promise<PullOrigin> {
    return toOrigin(await this.get<Pull>(`${this.root}/pulls/${number}`))
  }

  /** One listing serves every lookup. Checks and reviews have no batch, so each open pull request adds requests. */
  async pullRequests(lookups: Lookup[]): Promise<(PullRequest | null)[]> {
    const byBranch = lookups.some((lookup) => 'branch' in lookup)
    const [settings, open, ended] = await Promise.all([
      this.get<Repository>(this.root),
      byBranch ? this.allPages<Pull>(`${this.root}/pulls?state=open`) : [],
      byBranch ? this.get<Pull[]>(`${this.root}/pulls?state=closed&sort=recentupdate&limit=${LIMIT}`) : [],
    ])
    const bases = new Map<string, Promise<Branch>>()
    const found: (PullRequest | null)[] = []
    for (const lookup of lookups) {
      const pull =
        'number' in lookup
          ? (open.find(({ number }) => number === lookup.number) ??
            (await this.find<Pull>(`${this.root}/pulls/${lookup.number}`)))
          : pickFor(lookup, [...open, ...ended], ({ head, state }) => ({
              repository: head.repo?.full_name,
              branch: head.ref,
              open: state === 'open',
              head: head.sha,
            }))
      if (pull?.state === 'open' && !bases.has(pull.base.ref))
        bases.set(pull.base.ref, this.branch(pull.base.ref))
      found.push(pull ? await this.complete(pull, settings, await bases.get(pull.base.ref)) : null)
    }
    return found
  }

  async objections(number: number): Promise<Discussion[]> {
    const reviews = await this.reviews(number)
    const requests = verdictsIn(reviews).filter(({ state, body }) => state === 'REQUEST_CHANGES' && body)
    return [
      ...requests.map((review) => ({ path: null, line: null, remarks: [toRemark(review)] })),
      ...(await this.unresolved(number, reviews)),
    ]
  }

  /** A status of Gitea's own Actions links to its run, by a number that the jobs' pages share. */
  async log({ url }: Check): Promise<string> {
    const [page] = /\/actions\/runs\/\d+\/jobs\/\d+$/.exec(url ?? '') ?? []
    if (!page) return ''
    const listing = await this.find<{ jobs: { id: number; html_url: string }[] }>(
      `${this.root}/actions/jobs?status=failure&limit=${LIMIT}`,
    )
    const job = listing?.jobs.find(({ html_url }) => html_url.endsWith(page))
    return job ? (await this.send('GET', `${this.root}/actions/jobs/${job.id}/logs`)).text() : ''
  }

  async open({ head, base, title, body, draft }: Opening): Promise<number> {
    const from = sameName(head.repository, this.repository)
      ? head.branch
      : `${head.repository.split('/')[0]}:${head.branch}`
    const response = await this.send('POST', `${this.root}/pulls`, {
      head: from,
      base,
      body,
      title: draft ? `WIP: ${title}` : title,
    })
    return ((await response.json()) as Pull).number
  }

  async markReady({ number, title }: PullRequest): Promise<void> {
    await this.send('PATCH', `${this.root}/pulls/${number}`, { title: title.replace(DRAFT_PREFIX, '') })
  }

  async merge({ number }: PullRequest, { head, method, title, body }: Merging): Promise<void> {
    await this.send('POST', `${this.root}/pulls/${number}/merge`, {
      Do: method,
      head_commit_id: head,
      MergeTitleField: title,
      MergeMessageField: body,
    })
  }

  async isProtected(branch: string): Promise<boolean> {
    return (await this.branch(branch)).protected
  }

  private branch(name: string): Promise<Branch> {
    return this.get(`${this.root}/branches/${name.split('/').map(encodeURIComponent).join('/')}`)
  }

  private async complete(pull: Pull, settings: Repository, base: Branch | undefined): Promise<PullRequest> {
    const isOpen = pull.state === 'open'
    const [checks, reviews] = isOpen
      ? await Promise.all([this.checks(pull.head.sha), this.reviews(pull.number)])
      : [[], []]
    const verdicts = verdictsIn(reviews)
    const approvals = verdicts.filter(({ state }) => state === 'APPROVED').length
    const allowed = {
      merge: settings.allow_merge_commits,
      squash: settings.allow_squash_merge,
      rebase: settings.allow_rebase,
    }
    return {
      number: pull.number,
      url: pull.html_url,
      title: pull.title,
      state: pull.merged ? 'merged' : pull.state,
      draft: DRAFT_PREFIX.test(pull.title),
      head: pull.head.sha,
      base: pull.base.ref,
      mergeCommit: pull.merged ? pull.merge_commit_sha : null,
      // False may mean a conflict, a draft, or that it has not been worked out yet.
      mergeable: !pull.mergeable
        ? 'unknown'
        : approvals < (base?.required_approvals ?? 0)
          ? 'blocked'
          : 'yes',
      mergeQueue: 'none',
      methods: allowedMethods(allowed, settings.default_merge_style),
      checks,
      reviews: verdicts.map((review) => ({
        author: loginOf(review.user),
        state: review.state === 'APPROVED' ? 'approved' : 'changes-requested',
      })),
      unresolved: (await this.unresolved(pull.number, reviews)).length,
    }
  }

  private async checks(commit: string): Promise<Check[]> {
    type Status = { id: number; context: string; status: string; description: string; target_url: string }
    const history = await this.allPages<Status>(`${this.root}/commits/${commit}/statuses?sort=leastindex`)
    const latest = new Map(history.sort((a, b) => a.id - b.id).map((status) => [status.context, status]))
    return [...latest.values()].map(({ context, status, description, target_url }) => ({
      name: context,
      state: OUTCOMES[status] ?? 'failed',
      summary: description,
      url: (target_url && URL.parse(target_url, this.connection.apiUrl)?.href) || null,
      jobId: null,
    }))
  }

  private async reviews(number: number): Promise<Review[]> {
    return (await this.allPages<Review>(`${this.root}/pulls/${number}/reviews?`)).filter(
      ({ state }) => state !== 'PENDING',
    )
  }

  /** The comments on one line are a thread, and the first says whether it is resolved. */
  private async unresolved(number: number, reviews: Review[]): Promise<Discussion[]> {
    const comments: ReviewComment[] = []
    for (const { id } of reviews.filter(({ comments_count }) => comments_count > 0))
      comments.push(
        ...(await this.get<ReviewComment[]>(`${this.root}/pulls/${number}/reviews/${id}/comments`)),
      )
    const threads = Map.groupBy(
      comments.sort((a, b) => a.id - b.id),
      (each) => [each.path, each.position, each.original_position].join(),
    )
    return [...threads.values()].flatMap((thread) => {
      const [first] = thread
      return !first || first.resolver
        ? []
        : [
            {
              path: first.path,
              line: first.position || first.original_position,
              remarks: thread.map(toRemark),
            },
          ]
    })
  }

  private async allPages<Item>(path: string): Promise<Item[]> {
    const items: Item[] = []
    for (let page = 1; ; page++) {
      const response = await this.send('GET', `${path}&limit=${LIMIT}&page=${page}`)
      const more = (await response.json()) as Item[]
      items.push(...more)
      if (more.length === 0 || items.length >= Number(response.headers.get('x-total-count'))) return items
    }
  }

  private find<Answer>(path: string): Promise<Answer | undefined> {
    return this.get<Answer>(path).catch((error: unknown) => {
      if (hasCode(error, 'forge-not-found')) return undefined
      throw error
    })
  }

  private async get<Answer>(path: string): Promise<Answer> {
    return (await this.send('GET', path)).json().catch(() => {
      throw this.connection.failure(200, 'it is not what Gitea or Forgejo would say')
    }) as Promise<Answer>
  }

  private async send(method: string, path: string, body?: object): Promise<Response> {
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
