// What Spinney asks of GitHub's GraphQL API, and how it reads the answers.
import type { Check, PullRequest } from '../../../shared/methods/forge.ts'
import { allowedMethods, loginOf, type Lookup } from './forge.ts'

export interface Page<Node> {
  nodes: Node[]
  pageInfo: { hasNextPage: boolean; endCursor: string | null }
}

type Author = { login: string } | null

export type ContextNode =
  | {
      name: string
      status: string
      conclusion: string | null
      title: string | null
      detailsUrl: string | null
    }
  | { context: string; state: string; description: string | null; targetUrl: string | null }

export interface ThreadNode {
  isResolved: boolean
  path: string
  line: number | null
  originalLine: number | null
  comments: { nodes: { author: Author; body: string }[] }
}

export interface PullNode {
  id: string
  number: number
  url: string
  title: string
  state: 'OPEN' | 'MERGED' | 'CLOSED'
  isDraft: boolean
  headRefName: string
  headRefOid: string
  headRepository: { nameWithOwner: string } | null
  baseRefName: string
  mergeCommit: { oid: string } | null
  mergeable: 'MERGEABLE' | 'CONFLICTING' | 'UNKNOWN' | null
  mergeStateStatus: string
  isMergeQueueEnabled: boolean
  isInMergeQueue: boolean
  latestOpinionatedReviews: { nodes: { author: Author; state: string; body: string }[] } | null
  reviewThreads: Page<Pick<ThreadNode, 'isResolved'>>
  statusCheckRollup: { contexts: Page<ContextNode> } | null
}

export interface MergeSettings {
  mergeCommitAllowed: boolean
  squashMergeAllowed: boolean
  rebaseMergeAllowed: boolean
  viewerDefaultMergeMethod: string
}

const PAGE = 'pageInfo { hasNextPage endCursor }'
const CONTEXTS = `${PAGE} nodes {
  ... on CheckRun { name status conclusion title detailsUrl }
  ... on StatusContext { context state description targetUrl }
}`

/** A thread's comments are left out: they would multiply the cost of every poll. */
const PULL = `fragment Pull on PullRequest {
  number url title state isDraft headRefName headRefOid baseRefName
  headRepository { nameWithOwner }
  mergeCommit { oid }
  mergeable mergeStateStatus isMergeQueueEnabled isInMergeQueue
  latestOpinionatedReviews(first: 100) { nodes { author { login } state } }
  reviewThreads(first: 100) { ${PAGE} nodes { isResolved } }
  statusCheckRollup { contexts(first: 100) { ${CONTEXTS} } }
}`

/** The lookup at each index takes the variable, and answers under the name, `at<index>`. */
export function batchQuery(lookups: Lookup[]): string {
  const variables = lookups.map((lookup, index) => `$at${index}: ${'number' in lookup ? 'Int' : 'String'}!`)
  const fields = lookups.map((lookup, index) =>
    'number' in lookup
      ? `at${index}: pullRequest(number: $at${index}) { ...Pull }`
      : `at${index}: pullRequests(headRefName: $at${index}, first: 10, orderBy: { field: CREATED_AT, direction: DESC }) { nodes { ...Pull } }`,
  )
  return `query ($owner: String!, $repo: String!, ${variables.join(', ')}) {
    repository(owner: $owner, name: $repo) {
      mergeCommitAllowed squashMergeAllowed rebaseMergeAllowed viewerDefaultMergeMethod
      ${fields.join('\n')}
    }
  } ${PULL}`
}

const ofOnePull = (fields: string): string =>
  `query ($owner: String!, $repo: String!, $number: Int!${fields.includes('$after') ? ', $after: String' : ''}) {
    repository(owner: $owner, name: $repo) { pullRequest(number: $number) { ${fields} } }
  }`

export const QUERIES = {
  id: ofOnePull('id'),
  contexts: ofOnePull(`statusCheckRollup { contexts(first: 100, after: $after) { ${CONTEXTS} } }`),
  threadStates: ofOnePull(`reviewThreads(first: 100, after: $after) { ${PAGE} nodes { isResolved } }`),
  threads: ofOnePull(`reviewThreads(first: 100, after: $after) {
    ${PAGE} nodes { isResolved path line originalLine comments(first: 100) { nodes { author { login } body } } }
  }`),
  reviews: ofOnePull('latestOpinionatedReviews(first: 100) { nodes { author { login } state body } }'),
  markReady:
    'mutation ($id: ID!) { markPullRequestReadyForReview(input: { pullRequestId: $id }) { clientMutationId } }',
  enqueue: `mutation ($id: ID!, $head: GitObjectID!) {
    enqueuePullRequest(input: { pullRequestId: $id, expectedHeadOid: $head }) { clientMutationId }
  }`,
}

const OUTCOMES: Record<string, Check['state']> = {
  SUCCESS: 'passed',
  NEUTRAL: 'skipped',
  SKIPPED: 'skipped',
  PENDING: 'running',
  EXPECTED: 'running',
}

function toCheck(node: ContextNode): Check {
  if ('context' in node)
    return {
      name: node.context,
      state: OUTCOMES[node.state] ?? 'failed',
      summary: node.description ?? '',
      url: node.targetUrl,
      jobId: null,
    }
  // The schema's own id for a check run is 32 bits wide, which a job's id has outgrown.
  const jobId = /\/actions\/runs\/\d+\/job\/(\d+)/.exec(node.detailsUrl ?? '')?.[1]
  return {
    name: node.name,
    state: node.status === 'COMPLETED' ? (OUTCOMES[node.conclusion ?? ''] ?? 'failed') : 'running',
    summary: node.title ?? '',
    url: node.detailsUrl,
    jobId: jobId ? Number(jobId) : null,
  }
}

function mergeableOf({ mergeable, mergeStateStatus }: PullNode): PullRequest['mergeable'] {
  if (mergeable === 'CONFLICTING') return 'conflicts'
  if (mergeable !== 'MERGEABLE') return 'unknown'
  return mergeStateStatus === 'BEHIND' ? 'behind' : mergeStateStatus === 'BLOCKED' ? 'blocked' : 'yes'
}

export function toPullRequest(
  node: PullNode,
  settings: MergeSettings,
  contexts: ContextNode[],
  threads: Pick<ThreadNode, 'isResolved'>[],
): PullRequest {
  const allowed = {
    merge: settings.mergeCommitAllowed,
    squash: settings.squashMergeAllowed,
    rebase: settings.rebaseMergeAllowed,
  }
  return {
    number: node.number,
    url: node.url,
    title: node.title,
    state: node.state === 'OPEN' ? 'open' : node.state === 'MERGED' ? 'merged' : 'closed',
    draft: node.isDraft,
    head: node.headRefOid,
    base: node.baseRefName,
    mergeCommit: node.mergeCommit?.oid ?? null,
    mergeable: mergeableOf(node),
    mergeQueue: node.isInMergeQueue ? 'queued' : node.isMergeQueueEnabled ? 'required' : 'none',
    methods: allowedMethods(allowed, settings.viewerDefaultMergeMethod.toLowerCase()),
    checks: contexts.map(toCheck),
    reviews: (node.latestOpinionatedReviews?.nodes ?? [])
      .filter(({ state }) => state === 'APPROVED' || state === 'CHANGES_REQUESTED')
      .map(({ author, state }) => ({
        author: loginOf(author),
        state: state === 'APPROVED' ? 'approved' : 'changes-requested',
      })),
    unresolved: threads.filter(({ isResolved }) => !isResolved).length,
  }
}
