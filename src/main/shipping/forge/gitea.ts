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
import { withRequirements } from './checks.ts'
import {
  allowedMethods,
  hasNextPage,
  loginOf,
  PAGE_SIZE,
  pickFor,
  sameName,
  toOrigin,
  toRemark,
  toTicket,
  type Forge,
  type Lookup,
  type Merging,
  type Opening,
  type PullOrigin,
  type RestTicket,
} from './forge.ts'
import { GiteaApi, LIMIT } from './gitea-api.ts'
import { GiteaDiscussions } from './gitea-discussions.ts'
import type { Branch, Comment, Pull, Repository, Review } from './gitea-shapes.ts'

/** Gitea has no draft flag: a title that starts so makes one. */
const DRAFT_PREFIX = /^(WIP:|\[WIP\])\s*/i
const OUTCOMES: Record<string, Check['state']> = {
  success: 'passed',
  pending: 'running',
  skipped: 'skipped',
  warning: 'skipped',
}

/** A base's required checks are patterns. If one uses more than `*` and `?`, every check counts. */
function requiredBy(base: Branch | undefined): string[] {
  const patterns = (base?.enable_status_check && base.status_check_contexts) || []
  return patterns.some((pattern) => /[[{\\]/.test(pattern)) ? [] : patterns
}

function fitsPattern(name: string, pattern: string): boolean {
  const source = pattern
    .replace(/[$()+.\]^|}]/g, '\\$&')
    .replace(/\*+/g, '.*')
    .replaceAll('?', '.')
  return new RegExp(`^${source}$`).test(name)
}

/** Each reviewer's latest approval or request for changes. */
function verdictsIn(reviews: Review[]): Review[] {
  const verdicts = reviews.filter(({ state }) => state === 'APPROVED' || state === 'REQUEST_CHANGES')
  return [...new Map(verdicts.map((review) => [review.user?.login, review])).values()].filter(
    ({ dismissed }) => !dismissed,
  )
}

/** Gitea and Forgejo. */
export class Gitea implements Forge {
  private readonly api: GiteaApi
  private readonly discussions: GiteaDiscussions
  private readonly repository: string
  private readonly root: string

  constructor(network: Network, server: string, token: string, repository: string) {
    this.api = new GiteaApi(network, server, token)
    this.repository = repository
    this.root = `/repos/${repository}`
    this.discussions = new GiteaDiscussions(this.api, this.root)
  }

  async login(): Promise<string> {
    return (await this.api.get<{ login: string }>('/user')).login
  }

  async search(kind: TicketKind, q: string, page: number): Promise<TicketPage> {
    const query = new URLSearchParams({
      state: 'open',
      type: `${kind}s`,
      q,
      page: String(page),
      limit: String(PAGE_SIZE),
    })
    const response = await this.api.send('GET', `${this.root}/issues?${query}`)
    return {
      tickets: ((await response.json()) as RestTicket[]).map(toTicket),
      more: hasNextPage(response.headers.get('link')),
    }
  }

  async ticket(number: number): Promise<Ticket & { body: string }> {
    const issue = await this.api.get<RestTicket & { body: string }>(`${this.root}/issues/${number}`)
    return { ...toTicket(issue), body: issue.body }
  }

  async remarks(number: number): Promise<Remark[]> {
    const comments = await this.api.get<Comment[]>(`${this.root}/issues/${number}/comments`)
    return comments.map(({ user, body, created_at }) => toRemark(user, body, created_at))
  }

  async currentName(repository: string): Promise<string> {
    return (await this.api.find<Repository>(`/repos/${repository}`))?.full_name ?? repository
  }

  async origin(number: number): Promise<PullOrigin> {
    return toOrigin(await this.api.get<Pull>(`${this.root}/pulls/${number}`))
  }

  /** One listing serves every lookup. Checks and reviews have no batch, so each open pull request adds requests. */
  async pullRequests(lookups: Lookup[]): Promise<(PullRequest | null)[]> {
    const byBranch = lookups.some((lookup) => 'branch' in lookup)
    const [settings, open, ended] = await Promise.all([
      this.api.get<Repository>(this.root),
      byBranch ? this.api.allPages<Pull>(`${this.root}/pulls?state=open`) : [],
      byBranch
        ? this.api.get<Pull[]>(`${this.root}/pulls?state=closed&sort=recentupdate&limit=${LIMIT}`)
        : [],
    ])
    const bases = new Map<string, Promise<Branch>>()
    const found: (PullRequest | null)[] = []
    for (const lookup of lookups) {
      const pull =
        'number' in lookup
          ? (open.find(({ number }) => number === lookup.number) ??
            (await this.api.find<Pull>(`${this.root}/pulls/${lookup.number}`)))
          : await pickFor(this, lookup, [...open, ...ended], ({ head, state }) => ({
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

  async comment({ number }: PullRequest, body: string): Promise<void> {
    await this.api.send('POST', `${this.root}/issues/${number}/comments`, { body })
  }

  reply(pull: PullRequest, thread: Discussion, text: string): Promise<void> {
    return this.discussions.reply(pull, thread, text)
  }

  resolve(thread: Discussion, resolved: boolean): Promise<void> {
    return this.discussions.resolve(thread, resolved)
  }

  async retarget({ number }: PullRequest, base: string): Promise<void> {
    await this.api.send('PATCH', `${this.root}/pulls/${number}`, { base })
  }

  async describe({ number }: PullRequest, body: string): Promise<void> {
    await this.api.send('PATCH', `${this.root}/pulls/${number}`, { body })
  }

  /** A status of Gitea's own Actions links to its run, by a number that the jobs' pages share. */
  async log({ url }: Check): Promise<string> {
    const [page] = /\/actions\/runs\/\d+\/jobs\/\d+$/.exec(url ?? '') ?? []
    if (!page) return ''
    const listing = await this.api.find<{ jobs: { id: number; html_url: string }[] }>(
      `${this.root}/actions/jobs?status=failure&limit=${LIMIT}`,
    )
    const job = listing?.jobs.find(({ html_url }) => html_url.endsWith(page))
    return job ? (await this.api.send('GET', `${this.root}/actions/jobs/${job.id}/logs`)).text() : ''
  }

  async open({ head, base, title, body, draft }: Opening): Promise<number> {
    const from = sameName(head.repository, this.repository)
      ? head.branch
      : `${(await this.currentName(head.repository)).split('/')[0]}:${head.branch}`
    const response = await this.api.send('POST', `${this.root}/pulls`, {
      head: from,
      base,
      body,
      title: draft ? `WIP: ${title}` : title,
    })
    return ((await response.json()) as Pull).number
  }

  async markReady({ number, title }: PullRequest): Promise<void> {
    await this.api.send('PATCH', `${this.root}/pulls/${number}`, { title: title.replace(DRAFT_PREFIX, '') })
  }

  async merge({ number }: PullRequest, { head, method, title, body }: Merging): Promise<void> {
    await this.api.send('POST', `${this.root}/pulls/${number}/merge`, {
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
    return this.api.get(`${this.root}/branches/${name.split('/').map(encodeURIComponent).join('/')}`)
  }

  private async complete(pull: Pull, settings: Repository, base: Branch | undefined): Promise<PullRequest> {
    const isOpen = pull.state === 'open'
    const [checks, allReviews] = isOpen
      ? await Promise.all([this.checks(pull.head.sha), this.discussions.reviews(pull.number)])
      : [[], []]
    const reviews = allReviews.filter(({ state }) => state !== 'PENDING')
    const discussions = isOpen ? await this.discussions.read(pull, reviews) : []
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
      head: pull.merged ? await this.mergedHead(pull) : pull.head.sha,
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
      checks: isOpen ? withRequirements(checks, requiredBy(base), fitsPattern) : [],
      reviews: verdicts.map((review) => ({
        author: loginOf(review.user),
        state: review.state === 'APPROVED' ? 'approved' : 'changes-requested',
      })),
      unresolved: discussions.filter(({ kind, resolved }) => kind === 'thread' && !resolved).length,
      discussions,
    }
  }

  /** Gitea goes on reporting the branch's tip as the head, also for commits that were pushed after the merge. */
  private async mergedHead({ number, merge_commit_sha }: Pull): Promise<string> {
    const refs = await this.api.find<{ object: { sha: string } }[]>(
      `${this.root}/git/refs/pull/${number}/head`,
    )
    // The merge commit vouches for nothing but itself.
    return refs?.[0]?.object.sha ?? merge_commit_sha ?? ''
  }

  private async checks(commit: string): Promise<Check[]> {
    type Status = { id: number; context: string; status: string; description: string; target_url: string }
    const history = await this.api.allPages<Status>(`${this.root}/commits/${commit}/statuses?sort=leastindex`)
    const latest = new Map(history.sort((a, b) => a.id - b.id).map((status) => [status.context, status]))
    return [...latest.values()].map(({ context, status, description, target_url }) => ({
      name: context,
      state: OUTCOMES[status] ?? 'failed',
      summary: description,
      url: (target_url && URL.parse(target_url, this.api.connection.apiUrl)?.href) || null,
      jobId: null,
    }))
  }
}
