import { isOpen } from '../../../shared/conflict-kinds.ts'
import { isOver } from '../../../shared/kinds.ts'
import type { MergeMethod, PullRequest } from '../../../shared/methods/forge.ts'
import type { Landing } from '../../../shared/methods/landing.ts'
import type { Paused } from '../../../shared/methods/paused.ts'
import type { BranchState, ChangeSummary } from '../../../shared/methods/review.ts'
import { checksIn } from '../../../shared/pull-requests.ts'
import { isForAgent } from '../landing/index.ts'

export type StepName =
  | 'commit'
  | 'push'
  | 'forcePush'
  | 'pull'
  | 'update'
  | 'continue'
  | 'abort'
  | 'sendConflicts'
  | 'sendChecks'
  | 'sendReviews'
  | 'openPullRequest'
  | 'markReady'
  | 'enqueue'
  | 'merge'
  | 'squash'
  | 'land'
  | 'landSquashed'
  | 'sendBack'
  | 'delete'
  | `${MergeMethod}PullRequest`

export interface Situation {
  summary: ChangeSummary
  branch: BranchState
  /** It has uncommitted files. */
  dirty: boolean
  pull: PullRequest | null
  signedIn: boolean
  landing: Landing | undefined
  hasChecks: boolean
  /** The forecast says that merging it would stop at conflicts. */
  clashesWithBase: boolean
  /** It is on a branch other than its base, so there is something to merge. */
  ownBranch: boolean
}

const when = (condition: unknown, ...steps: StepName[]): StepName[] => (condition ? steps : [])

function withPullRequest(pull: PullRequest): StepName[] {
  const objects = pull.unresolved > 0 || pull.reviews.some(({ state }) => state === 'changes-requested')
  const merges: StepName[] =
    pull.mergeQueue === 'required'
      ? ['enqueue']
      : pull.methods.map((method) => `${method}PullRequest` as const)
  return [
    ...when(pull.mergeable === 'conflicts', 'sendConflicts', 'update'),
    ...when(checksIn(pull, 'failed').length > 0, 'sendChecks'),
    ...when(objects, 'sendReviews'),
    ...when(pull.mergeable === 'behind', 'update'),
    ...when(pull.draft, 'markReady'),
    ...when(!pull.draft && pull.mergeable !== 'conflicts', ...merges),
  ]
}

export function pausedSteps({ conflicts }: Paused): StepName[] {
  return [...when(conflicts.some(isOpen), 'sendConflicts'), 'continue', 'abort']
}

/** What can be done now, the most likely first. */
export function nextSteps({
  summary,
  branch,
  dirty,
  pull,
  signedIn,
  ownBranch,
  landing,
  hasChecks,
  clashesWithBase,
}: Situation): StepName[] {
  const { remote, head } = branch
  const open = pull?.state === 'open' ? pull : null
  const [merges, landings] = [
    when(ownBranch && !open, 'merge', 'squash'),
    when(ownBranch, 'land', 'landSquashed'),
  ]
  // With checks to run, the queue is the safer way in.
  const localMerges = hasChecks ? [...landings, ...merges] : [...merges, ...landings]
  if (dirty) return ['commit', ...localMerges]
  if (ownBranch && (summary.merged || (pull?.state === 'merged' && pull.head === head))) return ['delete']
  if (landing && !isOver(landing)) return []
  if (landing && isForAgent(landing) && !landing.sentBack) return ['sendBack', 'update', ...localMerges]

  const state = remote?.state
  const catchUp = [
    ...when(state === 'behind' || state === 'diverged', 'pull'),
    ...when(state === 'rewritten' && ownBranch, 'forcePush'),
  ]
  if (!ownBranch) return [...catchUp, ...when(state === 'ahead', 'push')]
  if (open) {
    const unpushed = state === 'ahead' || (state === 'unpublished' && open.head !== head)
    if (catchUp.length > 0 || unpushed) return [...catchUp, ...when(unpushed, 'push')]
    // Just after a push the forge still has the earlier head.
    return open.head !== head || open.mergeQueue === 'queued' ? [] : [...withPullRequest(open), ...landings]
  }
  if (summary.ahead === 0) return [...catchUp, ...when(summary.behind > 0, 'update')]
  const push = when(state === 'ahead' || state === 'unpublished', 'push')
  if (clashesWithBase)
    return [
      'update',
      'sendConflicts',
      ...catchUp,
      ...push,
      ...when(signedIn, 'openPullRequest'),
      ...localMerges,
    ]
  return signedIn
    ? [...catchUp, ...push, 'openPullRequest', ...localMerges]
    : [...localMerges, ...catchUp, ...push]
}
