import { SpinneyError } from '../../../shared/errors.ts'
import type { Discussion } from '../../../shared/methods/forge.ts'
import { commentedLine, loginOf, oldestFirst, toRemark, type Purpose } from './forge.ts'
import { allPages, PAGE, type GitHubApi, type Page } from './github-api.ts'

interface Said {
  id: string
  url: string
  author: { login: string } | null
  body: string
  createdAt: string
}

type Review = Said & { state: string }
type Comment = Said & { isMinimized: boolean }
type LineComment = Said & { state: string; diffHunk: string }

interface Thread {
  id: string
  path: string
  diffSide: 'LEFT' | 'RIGHT'
  line: number | null
  originalLine: number | null
  isResolved: boolean
  viewerCanReply: boolean
  viewerCanResolve: boolean
  viewerCanUnresolve: boolean
  comments: Page<LineComment>
}

/** What each poll reads, to tell whether anything was said since. The remarks themselves would multiply its cost. */
export interface Activity {
  number: number
  headRefOid: string
  updatedAt: string
  comments: { totalCount: number }
  reviews: { totalCount: number }
  reviewThreads: { totalCount: number; nodes: { isResolved: boolean }[] }
}

export const ACTIVITY = `updatedAt comments { totalCount } reviews { totalCount }
  reviewThreads(first: 100) { totalCount nodes { isResolved } }`

const SAID = 'id url author { login } body createdAt'
const LINE_COMMENTS = `${PAGE} nodes { ${SAID} state diffHunk }`
const LISTS = {
  reviews: `${SAID} state`,
  comments: `${SAID} isMinimized`,
  reviewThreads: `id path diffSide line originalLine isResolved viewerCanReply viewerCanResolve viewerCanUnresolve
    comments(first: 100) { ${LINE_COMMENTS} }`,
}
const MORE_OF_THREAD = `query ($id: ID!, $after: String) {
  node(id: $id) { ... on PullRequestReviewThread { comments(first: 100, after: $after) { ${LINE_COMMENTS} } } }
}`
const REPLY = `mutation ($id: ID!, $body: String!) {
  addPullRequestReviewThreadReply(input: { pullRequestReviewThreadId: $id, body: $body }) { comment { state } }
}`
/** An edit need not show in the activity. */
const REREAD_AFTER_MS = 10 * 60_000

function alone(
  kind: Discussion['kind'],
  { id, url, author, body, createdAt }: Said,
  resolved: boolean,
): Discussion {
  const remarks = [toRemark(author, body, createdAt)]
  return { id, kind, url, place: null, resolved, cannotReply: null, cannotResolve: null, remarks }
}

function summariesOf(reviews: Review[]): Discussion[] {
  return reviews.flatMap((review, index) => {
    if (!review.body || review.state === 'PENDING') return []
    const approvedSince = reviews
      .slice(index + 1)
      .some(({ author, state }) => state === 'APPROVED' && loginOf(author) === loginOf(review.author))
    return [alone('review', review, approvedSince || review.state === 'DISMISSED')]
  })
}

/** What is said on GitHub's pull requests. */
export class GitHubDiscussions {
  private readonly api: GitHubApi
  private readonly heard = new Map<number, { activity: string; at: number; discussions: Discussion[] }>()

  constructor(api: GitHubApi) {
    this.api = api
  }

  async read(
    { number, headRefOid, updatedAt, comments, reviews, reviewThreads }: Activity,
    purpose: Purpose,
  ): Promise<Discussion[]> {
    for (const [each, { at }] of this.heard) if (Date.now() - at > REREAD_AFTER_MS) this.heard.delete(each)
    const activity = JSON.stringify([headRefOid, updatedAt, comments, reviews, reviewThreads])
    const heard = this.heard.get(number)
    if (purpose === 'poll' && heard?.activity === activity) return heard.discussions
    const [summaries, conversation, threads] = await Promise.all([
      reviews.totalCount > 0 ? this.list<Review>(number, 'reviews') : [],
      comments.totalCount > 0 ? this.list<Comment>(number, 'comments') : [],
      reviewThreads.totalCount > 0 ? this.list<Thread>(number, 'reviewThreads') : [],
    ])
    const discussions = oldestFirst([
      ...summariesOf(summaries),
      ...conversation.map((comment) => alone('comment', comment, comment.isMinimized)),
      ...(await Promise.all(threads.map((thread) => this.published(thread)))).flat(),
    ])
    this.heard.set(number, { activity, at: Date.now(), discussions })
    return discussions
  }

  async reply({ id }: Discussion, body: string): Promise<void> {
    type Answer = { addPullRequestReviewThreadReply: { comment: { state: string } | null } }
    const { comment } = (await this.api.graph<Answer>(REPLY, { id, body })).addPullRequestReviewThreadReply
    if (comment?.state === 'PENDING')
      throw new SpinneyError(
        'review-pending',
        'GitHub added the reply to a review that you have not submitted.',
        'Submit that review in the browser to publish it.',
      )
  }

  async resolve({ id }: Discussion, resolved: boolean): Promise<void> {
    const change = resolved ? 'resolveReviewThread' : 'unresolveReviewThread'
    await this.api.graph(`mutation ($id: ID!) { ${change}(input: { threadId: $id }) { clientMutationId } }`, {
      id,
    })
  }

  private async list<Node>(number: number, name: keyof typeof LISTS): Promise<Node[]> {
    const fields = `list: ${name}(first: 100, after: $after) { ${PAGE} nodes { ${LISTS[name]} } }`
    const read = async (after: string | null): Promise<Page<Node>> =>
      (await this.api.readPull<{ list: Page<Node> }>(fields, number, after)).list
    return allPages(await read(null), read)
  }

  /** GitHub also shows the user the comments of a review that they have not submitted. */
  private async published(thread: Thread): Promise<Discussion[]> {
    const { id, path, isResolved } = thread
    const all = await allPages(thread.comments, async (after) => {
      const { node } = await this.api.graph<{ node: Thread | null }>(MORE_OF_THREAD, { id, after })
      return node?.comments
    })
    const comments = all.filter(({ state }) => state !== 'PENDING')
    const [first] = comments
    if (!first) return []
    const line = thread.line ?? thread.originalLine
    const mayResolve = isResolved ? thread.viewerCanUnresolve : thread.viewerCanResolve
    return [
      {
        id,
        kind: 'thread',
        url: first.url,
        place: {
          path,
          side: thread.diffSide === 'LEFT' ? 'before' : 'after',
          line,
          code: line === null ? null : commentedLine(first.diffHunk),
        },
        resolved: isResolved,
        cannotReply: thread.viewerCanReply ? null : 'You may not reply.',
        cannotResolve: mayResolve ? null : `You may not ${isResolved ? 'reopen' : 'resolve'} it.`,
        remarks: comments.map(({ author, body, createdAt }) => toRemark(author, body, createdAt)),
      },
    ]
  }
}
