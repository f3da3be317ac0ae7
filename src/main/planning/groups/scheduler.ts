// The dispatch role: a pure function from a group's state to all the steps that should be under way now.
import {
  versionOf,
  type GroupState,
  type GroupStep,
  type JournalEntry,
  type LaneState,
  type Stage,
  type WorkStage,
} from './model.ts'

/** Its `head` has passed the checks, and other lanes may build on it. */
const PASSED: Stage[] = ['review', 'ready', 'land', 'open', 'landed']
const RESTING: Stage[] = ['queued', 'review', 'ready', 'landed', 'failed', 'skipped']

export function parentsOf({ lanes }: GroupState, { dependsOn }: LaneState): LaneState[] {
  return lanes.filter(({ id }) => dependsOn.includes(id))
}

/** Changes whenever a parent is revised or lands. */
export function footingOf(group: GroupState, lane: LaneState): string {
  return parentsOf(group, lane)
    .map((parent) => (parent.stage === 'landed' ? parent.stage : versionOf(parent)))
    .join(' ')
}

function canBeBuiltOn(group: GroupState, lane: LaneState): boolean {
  return lane.stage === 'landed' || (PASSED.includes(lane.stage) && lane.footing === footingOf(group, lane))
}

/** The parents that keep a lane from starting, or from moving onto them. */
export function awaitedParents(group: GroupState, lane: LaneState): LaneState[] {
  return parentsOf(group, lane).filter((parent) => !canBeBuiltOn(group, parent))
}

/** Where a ready lane goes without another word from the user. */
export function destinationOf(group: GroupState, lane: LaneState): 'land' | 'open' | null {
  if (lane.wanted) return lane.wanted === 'land' ? 'land' : 'open'
  if (group.opensPullRequests || lane.pullRequest !== null)
    return lane.pushed === versionOf(lane) ? null : 'open'
  return group.auto && lane.checks === 'passed' && lane.verdict === 'approve' ? 'land' : null
}

export function isWorking(stage: Stage): stage is WorkStage {
  return !RESTING.includes(stage)
}

function nextMove(group: GroupState, lane: LaneState): 'prepare' | 'stack' | 'land' | 'open' | null {
  if (awaitedParents(group, lane).length > 0) return null
  if (lane.stage === 'queued') return 'prepare'
  if (lane.stage !== 'review' && lane.stage !== 'ready') return null
  if (lane.footing !== footingOf(group, lane)) return 'stack'
  const parentsLanded = parentsOf(group, lane).every(({ stage }) => stage === 'landed')
  return lane.stage === 'ready' && parentsLanded ? destinationOf(group, lane) : null
}

/** The lanes that wait only for room. */
export function startable(group: GroupState): LaneState[] {
  return group.lanes.filter((lane) => nextMove(group, lane) === 'prepare')
}

/** How many more lanes the group's own limit lets start. */
export function ownRoom({ max, lanes }: GroupState): number {
  return (max ?? Infinity) - lanes.filter(({ stage }) => isWorking(stage)).length
}

/** Tells one step of a lane from the next. */
export const stepKeyOf = ({ id, moves }: LaneState): string => `${id}:${moves}`

const record = (entry: JournalEntry): GroupStep => ({ key: 'record', type: 'record', entry })

function laneSteps(group: GroupState, room: number): GroupStep[] {
  const admitted = startable(group).slice(0, Math.max(0, Math.min(room, ownRoom(group))))
  return group.lanes.flatMap((lane): GroupStep[] => {
    const { id, stage } = lane
    if (isWorking(stage)) return [{ key: stepKeyOf(lane), type: 'work', lane, stage }]
    const to = nextMove(group, lane)
    return to && (to !== 'prepare' || admitted.includes(lane))
      ? [record({ type: 'moved', lane: id, to })]
      : []
  })
}

/** `room` is how many more agents the global cap lets work. */
export function nextSteps(group: GroupState, room: number): GroupStep[] {
  if (group.halt) return []
  const atDesk = (step: GroupStep): GroupStep => (group.desk ? step : { key: 'desk', type: 'desk' })
  if (group.stage === 'planning') return [atDesk({ key: 'plan', type: 'plan' })]
  if (group.stage === 'proposed' && group.auto) return [{ key: 'approve', type: 'approve' }]
  if (group.stage !== 'running') return []

  const steps = laneSteps(group, room)
  const toReview = group.lanes.filter(({ stage }) => stage === 'review')
  if (group.review) {
    const stillWanted = toReview.some((lane) => group.review?.[lane.id] === versionOf(lane))
    return [
      ...steps,
      stillWanted
        ? atDesk({ key: `review:${group.reviews}`, type: 'review' })
        : record({ type: 'reviewed', verdicts: [] }),
    ]
  }
  // One reviewer sees all the lanes at once, so it waits until none can get any further.
  if (toReview.length === 0 || steps.length > 0 || startable(group).length > 0) return steps
  return [
    record({
      type: 'review-begun',
      heads: Object.fromEntries(toReview.map((lane) => [lane.id, versionOf(lane) ?? ''])),
    }),
  ]
}
