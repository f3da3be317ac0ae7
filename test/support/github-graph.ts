// The stand-in's GraphQL: the root of its queries and mutations.
import type { GitHubModel } from './github-model.ts'

/** GitHub answers with the rest of the data, and names such a field among the errors. */
export class Forbidden extends Error {
  constructor() {
    super('Resource not accessible by personal access token')
  }
}

const paged =
  (all: object[]) =>
  ({ first = 0, after }) => {
    const end = Number(after ?? 0) + first
    return {
      totalCount: all.length,
      nodes: all.slice(end - first, end),
      pageInfo: { hasNextPage: end < all.length, endCursor: String(end) },
    }
  }

const LONG_AGO = '2020-01-01T00:00:00Z'

const remark = (id: string, { login = 'guest', ...fields }) => ({
  id,
  author: { __typename: 'User', login },
  url: `https://example.invalid/#${id}`,
  createdAt: LONG_AGO,
  isMinimized: false,
  state: 'SUBMITTED',
  ...fields,
})

/** A thread is written as its first comment, with the others in `replies`. */
function threadNode({ body, createdAt = LONG_AGO, code = '', replies = [], ...thread }, id: string) {
  const comments = [{ body, createdAt }, ...replies].map((each, index) =>
    remark(`${id}-${index}`, { diffHunk: `@@ -0,0 +1 @@\n+${code}`, ...each }),
  )
  return {
    __typename: 'PullRequestReviewThread',
    id,
    diffSide: 'RIGHT',
    isResolved: false,
    isOutdated: false,
    viewerCanReply: true,
    viewerCanResolve: !thread.isResolved,
    viewerCanUnresolve: Boolean(thread.isResolved),
    ...thread,
    comments: paged(comments),
  }
}

function rollupOf(model: GitHubModel, head: string) {
  if (model.forbidden === 'all checks') return new Forbidden()
  const contexts = model.checks
    .get(head)
    ?.map((each) => (model.forbidden && each.__typename === 'CheckRun' ? new Forbidden() : each))
  return contexts && { contexts: paged(contexts) }
}

function mergeStateOf(model: GitHubModel, pull, head: string) {
  if (pull.computing || pull.state !== 'OPEN') return ['UNKNOWN', 'UNKNOWN']
  if (!model.mergedTree(pull)) return ['CONFLICTING', 'DIRTY']
  if (pull.blocked) return ['MERGEABLE', 'BLOCKED']
  const latest = new Map(
    model.checks.get(head)?.map((each) => [each.name ?? each.context, each.conclusion ?? each.state]),
  )
  return ['MERGEABLE', [...latest.values()].every((state) => state === 'SUCCESS') ? 'CLEAN' : 'UNSTABLE']
}

function pullNode(model: GitHubModel, pull) {
  const head = model.headOf(pull)
  const [mergeable, mergeStateStatus] = mergeStateOf(model, pull, head)
  const reviews = pull.reviews.map((review, index) => remark(`review-${index}`, review))
  const verdicts = reviews.filter(({ state }) => state !== 'COMMENTED' && state !== 'PENDING')
  return {
    ...pull,
    id: String(pull.number),
    url: `${model.url}/${model.nameNow()}/pull/${pull.number}`,
    updatedAt: '2020-01-01T00:00:00Z',
    isDraft: pull.draft,
    headRefName: pull.branch,
    headRefOid: head,
    headRepository: { nameWithOwner: model.nameNow(pull.repository) },
    baseRefName: pull.base,
    mergeCommit: pull.mergeCommit && { oid: pull.mergeCommit },
    mergeable,
    mergeStateStatus,
    isMergeQueueEnabled: model.mergeQueue,
    isInMergeQueue: pull.queued,
    latestOpinionatedReviews: paged([...new Map(verdicts.map((each) => [each.author.login, each])).values()]),
    reviews: paged(reviews),
    comments: paged(pull.comments.map((body, index) => remark(`comment-${index}`, { body }))),
    reviewThreads: paged(pull.threads.map((thread, index) => threadNode(thread, `${pull.number}:${index}`))),
    statusCheckRollup: rollupOf(model, head),
  }
}

export function graphOf(model: GitHubModel) {
  const pullAt = (id: string) => model.tickets[parseInt(id) - 1]
  const threadAt = (id: string) => pullAt(id).threads[id.split(':')[1]]
  const change = (subject: object, changes: object) => Object.assign(subject, changes) && {}
  return {
    repository: () => ({
      ...model.settings,
      pullRequest: ({ number }) => pullNode(model, model.tickets[number - 1]),
      pullRequests: (page) =>
        paged(
          model.tickets
            .filter(({ branch }) => branch === page.headRefName)
            .map((pull) => pullNode(model, pull))
            .reverse(),
        )(page),
    }),
    node: ({ id }) => threadNode(threadAt(id), id),
    markPullRequestReadyForReview: ({ input }) => change(pullAt(input.pullRequestId), { draft: false }),
    enqueuePullRequest({ input }) {
      if (pullAt(input.pullRequestId).stack) throw new Error('A stack needs the asynchronous merge')
      return change(pullAt(input.pullRequestId), { queued: true, queuedHead: input.expectedHeadOid })
    },
    addPullRequestReviewThreadReply({ input: { pullRequestReviewThreadId: id, body } }) {
      change(threadAt(id), { replies: [...(threadAt(id).replies ?? []), { login: 'owner', body }] })
      return { comment: { state: 'SUBMITTED' } }
    },
    resolveReviewThread: ({ input }) => change(threadAt(input.threadId), { isResolved: true }),
    unresolveReviewThread: ({ input }) => change(threadAt(input.threadId), { isResolved: false }),
  }
}
