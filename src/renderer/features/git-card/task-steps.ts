import { isOver } from '../../../shared/kinds.ts'
import type { PullRequest } from '../../../shared/methods/forge.ts'
import type { Landing } from '../../../shared/methods/landing.ts'
import type { BranchState, ChangeSummary } from '../../../shared/methods/review.ts'
import { isForAgent } from '../landing/index.ts'

export type TaskStep =
  'commit' | 'land' | 'landSquashed' | 'openPullRequests' | 'push' | 'update' | 'sendBack' | 'delete'

export interface MemberSituation {
  summary: ChangeSummary
  branch: BranchState
  pull: PullRequest | null
  signedIn: boolean
}

const when = (condition: unknown, ...steps: TaskStep[]): TaskStep[] => (condition ? steps : [])

/** What can be done with a whole task now, the most likely first. `members` are those that may land. */
export function taskSteps(
  members: MemberSituation[],
  landing: Landing | undefined,
  clashesWithBase: boolean,
): TaskStep[] {
  const landings: TaskStep[] = ['land', 'landSquashed']
  if (members.some(({ summary }) => summary.paused) || (landing && !isOver(landing))) return []
  if (members.some(({ summary }) => summary.uncommitted > 0)) return ['commit', ...landings]
  const isMerged = ({ summary, pull, branch }: MemberSituation): boolean =>
    summary.merged || (pull?.state === 'merged' && pull.head === branch.head)
  const changed = members.filter((member) => member.summary.ahead > 0 && !isMerged(member))
  const update = when(
    members.some(({ summary }) => summary.behind > 0),
    'update',
  )
  if (changed.length === 0) return members.some(isMerged) ? ['delete'] : update
  if (landing && isForAgent(landing) && !landing.sentBack) return ['sendBack', ...update, ...landings]

  if (clashesWithBase) return [...update, ...landings]

  const canPush = changed.every(({ branch }) => branch.remote !== null)
  const isUnpushed = changed.some(
    ({ branch }) => branch.remote?.state === 'ahead' || branch.remote?.state === 'unpublished',
  )
  const push = when(canPush && isUnpushed, 'push')
  if (!changed.every(({ signedIn }) => signedIn)) return [...landings, ...update, ...push]
  const areAllOpen = changed.every(({ pull }) => pull?.state === 'open')
  return areAllOpen
    ? [...push, ...landings, ...update]
    : ['openPullRequests', ...landings, ...update, ...push]
}
