import { SpinneyError } from '../../../shared/errors.ts'
import type { Discussion, PullRequest } from '../../../shared/methods/forge.ts'
import { commentedLine, loginOf, oldestFirst, toRemark } from './forge.ts'
import type { GiteaApi } from './gitea-api.ts'
import type { Comment, Pull, Review, ReviewComment } from './gitea-shapes.ts'

/** The first Gitea whose API resolves a thread. Forgejo's does not, and its version names an older Gitea. */
const RESOLVES_FROM_MINOR = 26

function alone(
  kind: Discussion['kind'],
  { id, html_url, user, body }: Review | Comment,
  time: string,
  resolved: boolean,
): Discussion {
  const remarks = [toRemark(user, body, time)]
  return {
    id: `${kind}-${id}`,
    kind,
    url: html_url,
    place: null,
    resolved,
    cannotReply: null,
    cannotResolve: null,
    remarks,
  }
}

function summariesOf(reviews: Review[]): Discussion[] {
  return reviews.flatMap((review, index) => {
    if (!review.body) return []
    const approvedSince = reviews
      .slice(index + 1)
      .some(({ user, state }) => state === 'APPROVED' && loginOf(user) === loginOf(review.user))
    return [alone('review', review, review.submitted_at, approvedSince || review.dismissed)]
  })
}

/** The API has no threads: the comments on one line make one, and the first says whether it is resolved. */
function threadsOf(comments: ReviewComment[]): [ReviewComment, ...ReviewComment[]][] {
  const threads: [ReviewComment, ...ReviewComment[]][] = []
  for (const comment of comments.toSorted((a, b) => a.id - b.id)) {
    const { path, position, original_position, diff_hunk } = comment
    const thread = threads.findLast(
      ([first]) =>
        first.path === path && first.position === position && first.original_position === original_position,
    )
    // Other code has that line's number by now, and a remark on it must not hide in a resolved thread.
    const isOnOtherCode =
      thread?.[0].resolver && commentedLine(thread[0].diff_hunk) !== commentedLine(diff_hunk)
    if (thread && !isOnOtherCode) thread.push(comment)
    else threads.push([comment])
  }
  return threads
}

/** What is said on the pull requests of one repository on Gitea. */
export class GiteaDiscussions {
  private readonly api: GiteaApi
  private readonly root: string
  private resolves: boolean | undefined

  constructor(api: GiteaApi, root: string) {
    this.api = api
    this.root = root
  }

  /** Oldest first, with the user's own unsubmitted one. */
  async reviews(number: number): Promise<Review[]> {
    return (await this.api.allPages<Review>(`${this.root}/pulls/${number}/reviews?`)).sort(
      (a, b) => a.id - b.id,
    )
  }

  async read({ number, comments }: Pull, reviews: Review[]): Promise<Discussion[]> {
    const conversation =
      comments > 0 ? await this.api.get<Comment[]>(`${this.root}/issues/${number}/comments`) : []
    const onLines: ReviewComment[] = []
    for (const { id } of reviews.filter(({ comments_count }) => comments_count > 0))
      onLines.push(
        ...(await this.api.get<ReviewComment[]>(`${this.root}/pulls/${number}/reviews/${id}/comments`)),
      )
    const cannotResolve =
      onLines.length === 0 || (await this.canResolve()) ? null : 'Resolving needs the browser.'
    const threads = threadsOf(onLines).map((thread): Discussion => {
      const [{ id, html_url, path, position, original_position, diff_hunk, resolver }] = thread
      return {
        id: String(id),
        kind: 'thread',
        url: html_url,
        place: {
          path,
          side: original_position ? 'before' : 'after',
          line: position || original_position || null,
          code: commentedLine(diff_hunk),
        },
        resolved: Boolean(resolver),
        cannotReply: null,
        cannotResolve,
        remarks: thread.map(({ user, body, created_at }) => toRemark(user, body, created_at)),
      }
    })
    return oldestFirst([
      ...summariesOf(reviews),
      ...conversation.map((comment) => alone('comment', comment, comment.created_at, false)),
      ...threads,
    ])
  }

  /** A reply is a review with one comment, on the same line. */
  async reply({ number }: PullRequest, { place }: Discussion, body: string): Promise<void> {
    const pending = (await this.reviews(number)).filter(({ state }) => state === 'PENDING')
    // An administrator is shown other people's too.
    const login = pending.length > 0 && (await this.api.get<{ login: string }>('/user')).login
    if (pending.some(({ user }) => user?.login === login))
      throw new SpinneyError(
        'review-pending',
        `A reply would also publish your unfinished review of #${number}.`,
        'Submit or delete that review in the browser, then reply.',
      )
    const comment = {
      path: place?.path,
      body,
      [place?.side === 'before' ? 'old_position' : 'new_position']: place?.line,
    }
    await this.api.send('POST', `${this.root}/pulls/${number}/reviews`, {
      event: 'COMMENT',
      comments: [comment],
    })
  }

  async resolve({ id }: Discussion, resolved: boolean): Promise<void> {
    await this.api.send(
      'POST',
      `${this.root}/pulls/comments/${Number(id)}/${resolved ? 'resolve' : 'unresolve'}`,
    )
  }

  private async canResolve(): Promise<boolean> {
    if (this.resolves !== undefined) return this.resolves
    const { version = '' } = (await this.api.find<{ version?: string }>('/version')) ?? {}
    const [major = 0, minor = 0] = (version.split('+gitea-').at(-1) ?? '').split('.').map(Number)
    this.resolves = major > 1 || (major === 1 && minor >= RESOLVES_FROM_MINOR)
    return this.resolves
  }
}
