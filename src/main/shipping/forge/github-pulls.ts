// The state of many pull requests, from one GraphQL request.
import type { Discussion, PullRequest } from '../../../shared/methods/forge.ts'
import { withRequirements } from './checks.ts'
import { allowedMethods, loginOf, pickFor, type Forge, type Lookup } from './forge.ts'
import type { FieldError, GitHubApi } from './github-api.ts'
import { isRefusedCheck, readChecks, rollupFields, type Rollup } from './github-checks.ts'
import { ACTIVITY, type Activity } from './github-discussions.ts'
import { NO_RULES, readRules, type BaseRules } from './github-rules.ts'

interface PullNode extends Rollup, Activity {
  url: string
  title: string
  state: 'OPEN' | 'MERGED' | 'CLOSED'
  isDraft: boolean
  headRefName: string
  headRepository: { nameWithOwner: string } | null
  baseRefName: string
  mergeCommit: { oid: string } | null
  mergeable: 'MERGEABLE' | 'CONFLICTING' | 'UNKNOWN' | null
  mergeStateStatus: string
  isMergeQueueEnabled: boolean
  isInMergeQueue: boolean
  latestOpinionatedReviews: { nodes: { author: { login: string } | null; state: string }[] } | null
}

interface MergeSettings {
  mergeCommitAllowed: boolean
  squashMergeAllowed: boolean
  rebaseMergeAllowed: boolean
  viewerDefaultMergeMethod: string
}

type Batch = MergeSettings & Record<`at${number}`, PullNode | { nodes: PullNode[] } | null>

type Deps = Pick<Forge, 'currentName'> & {
  api: GitHubApi
  discussionsOf: (pull: Activity) => Promise<Discussion[]>
}

const LOOKUPS_IN_A_BATCH = 50
const PULL = `fragment Pull on PullRequest {
  number url title state isDraft headRefName headRefOid baseRefName
  headRepository { nameWithOwner }
  mergeCommit { oid }
  mergeable mergeStateStatus isMergeQueueEnabled isInMergeQueue
  latestOpinionatedReviews(first: 100) { nodes { author { login } state } }
  ${ACTIVITY}
  ${rollupFields()}
}`

/** The lookup at each index takes the variable, and answers under the name, `at<index>`. */
function batchQuery(lookups: Lookup[]): string {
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

function mergeableOf({ mergeable, mergeStateStatus }: PullNode): PullRequest['mergeable'] {
  if (mergeable === 'CONFLICTING') return 'conflicts'
  if (mergeable !== 'MERGEABLE') return 'unknown'
  return mergeStateStatus === 'BEHIND' ? 'behind' : mergeStateStatus === 'BLOCKED' ? 'blocked' : 'yes'
}

async function complete(
  { api, discussionsOf }: Deps,
  node: PullNode,
  settings: MergeSettings,
  rules: BaseRules,
  rollupRefused: boolean,
): Promise<PullRequest> {
  const { checks, someHidden } = await readChecks(api, node)
  const discussions = node.state === 'OPEN' ? await discussionsOf(node) : []
  const allowed = {
    merge: settings.mergeCommitAllowed,
    squash: settings.squashMergeAllowed,
    rebase: settings.rebaseMergeAllowed,
  }
  const hides = someHidden || rollupRefused
  const isGreen = node.mergeStateStatus === 'CLEAN' || node.mergeStateStatus === 'HAS_HOOKS'
  // A required check that is not listed may be among the hidden ones.
  const required = rules.requiredChecks.filter(
    (name) => !hides || checks.some((check) => check.name === name),
  )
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
    methods: allowedMethods(allowed, settings.viewerDefaultMergeMethod.toLowerCase()).filter((method) =>
      rules.methods.includes(method),
    ),
    checks: withRequirements(checks, required),
    hiddenChecks: hides ? (isGreen ? 'passing' : 'unknown') : undefined,
    reviews: (node.latestOpinionatedReviews?.nodes ?? [])
      .filter(({ state }) => state === 'APPROVED' || state === 'CHANGES_REQUESTED')
      .map(({ author, state }) => ({
        author: loginOf(author),
        state: state === 'APPROVED' ? 'approved' : 'changes-requested',
      })),
    unresolved: discussions.filter(({ kind, resolved }) => kind === 'thread' && !resolved).length,
    discussions,
  }
}

/** One pull request that is gone, or checks that are refused, must not hide the rest. */
const isBearable = (error: FieldError): boolean => error.type === 'NOT_FOUND' || isRefusedCheck(error)

async function nodeFor(
  deps: Deps,
  lookup: Lookup,
  answer: Batch[`at${number}`] | undefined,
): Promise<PullNode | undefined> {
  if (!answer || !('nodes' in answer)) return answer ?? undefined
  if ('number' in lookup) return undefined
  return pickFor(deps, lookup, answer.nodes, (each) => ({
    repository: each.headRepository?.nameWithOwner,
    branch: each.headRefName,
    open: each.state === 'OPEN',
    head: each.headRefOid,
  }))
}

export async function readPulls(deps: Deps, lookups: Lookup[]): Promise<(PullRequest | null)[]> {
  const { api } = deps
  const rulesByBase = new Map<string, BaseRules>()
  async function rulesFor({ state, baseRefName: base }: PullNode): Promise<BaseRules> {
    if (state !== 'OPEN') return NO_RULES
    const rules = rulesByBase.get(base) ?? (await readRules(api, base))
    rulesByBase.set(base, rules)
    return rules
  }

  const found: (PullRequest | null)[] = []
  for (let start = 0; start < lookups.length; start += LOOKUPS_IN_A_BATCH) {
    const batch = lookups.slice(start, start + LOOKUPS_IN_A_BATCH)
    const variables = Object.fromEntries(
      batch.map((each, index) => [`at${index}`, 'number' in each ? each.number : each.branch]),
    )
    const { repository, errors } = await api.readRepository<Batch>(batchQuery(batch), variables, isBearable)
    for (const [index, lookup] of batch.entries()) {
      const node = await nodeFor(deps, lookup, repository[`at${index}`])
      const rollupRefused =
        node?.statusCheckRollup === null &&
        errors.some((error) => isRefusedCheck(error) && error.path?.[1] === `at${index}`)
      found.push(node ? await complete(deps, node, repository, await rulesFor(node), rollupRefused) : null)
    }
  }
  return found
}
