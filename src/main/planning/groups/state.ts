// A journal must add up to the same state in every later release. So each limit that matters here is part of the
// group's own record, never a constant.
import type { Verdict } from '../../../shared/methods/groups.ts'
import { listSome } from '../../../shared/text.ts'
import {
  deskAgentId,
  deskSeat,
  isAgentStage,
  laneAgentId,
  laneSeat,
  versionOf,
  type GroupSpec,
  type GroupState,
  type JournalEntry,
  type LaneEntry,
  type LaneSpec,
  type LaneState,
  type Stage,
} from './model.ts'

function newLane(spec: LaneSpec): LaneState {
  return {
    ...spec,
    stage: 'queued',
    moves: 0,
    worktreeId: null,
    stackedOn: [],
    footing: '',
    staleBase: false,
    conflicts: [],
    head: null,
    empty: false,
    pushed: null,
    pullRequest: null,
    coded: false,
    takenUp: false,
    advice: '',
    checks: null,
    verdict: null,
    feedback: '',
    failures: 0,
    wanted: null,
    reason: '',
    retryAt: 'queued',
    seen: false,
  }
}

function move(lane: LaneState, stage: Stage): void {
  Object.assign(lane, { stage, moves: lane.moves + 1, seen: false, takenUp: false })
  // Neither a verdict nor the user's word covers code that is yet to be written.
  if (stage === 'implement') Object.assign(lane, { verdict: null, wanted: null, reason: '' })
}

function fail(lane: LaneState, reason: string, retryAt: Stage): void {
  Object.assign(lane, { reason, retryAt })
  move(lane, 'failed')
}

function sendBack(
  { maxMends, debugAt }: GroupSpec,
  lane: LaneState,
  feedback: string,
  why: string,
  retryAt: Stage,
): void {
  Object.assign(lane, { feedback, verdict: null })
  if (lane.failures >= maxMends) return fail(lane, `${why} after ${maxMends} attempts to mend it.`, retryAt)
  lane.failures++
  move(lane, lane.failures === debugAt ? 'debug' : 'implement')
}

function judge(group: GroupSpec, lane: LaneState, verdict: Verdict | null | undefined): void {
  if (verdict?.verdict === 'changes')
    return sendBack(
      group,
      lane,
      `The review asks for changes:\n\n${verdict.findings}`,
      'The review still asks for changes',
      'implement',
    )
  lane.verdict = verdict ? 'approve' : 'none'
  lane.feedback = verdict?.findings ?? ''
  move(lane, 'ready')
}

/** What builds on a skipped lane would bring its commits along, so it is skipped too. */
function skip(group: GroupState, lane: LaneState): void {
  if (lane.stage === 'landed' || lane.stage === 'skipped') return
  if (lane.stage !== 'failed') lane.retryAt = lane.stage
  move(lane, 'skipped')
  for (const child of group.lanes) if (child.dependsOn.includes(lane.id)) skip(group, child)
}

function applyToLane(group: GroupState, lane: LaneState, entry: LaneEntry): void {
  const afterResearch = group.kind === 'file' ? 'plan' : 'implement'
  switch (entry.type) {
    case 'moved':
      return move(lane, entry.to)
    case 'prepared':
      Object.assign(lane, {
        worktreeId: entry.worktreeId,
        stackedOn: lane.worktreeId ? lane.stackedOn : entry.stackedOn,
      })
      return move(lane, 'stack')
    case 'stacked': {
      const { stackedOn, footing, conflicts } = entry
      Object.assign(lane, { stackedOn, footing, conflicts, staleBase: false })
      if (!lane.coded) return move(lane, lane.research ? 'research' : afterResearch)
      if (conflicts.length > 0)
        lane.feedback = `What this branch builds on has changed, and conflicts with it in ${listSome(conflicts)}.`
      return move(lane, conflicts.length > 0 ? 'implement' : 'check')
    }
    case 'advised':
      lane.advice = [lane.advice, entry.text].filter(Boolean).join('\n\n')
      return move(lane, lane.stage === 'research' ? afterResearch : 'implement')
    case 'implemented':
      Object.assign(lane, { coded: true, advice: '' })
      return move(lane, 'check')
    case 'checked':
      Object.assign(lane, {
        checks: entry.checks,
        head: entry.head,
        beside: entry.beside,
        empty: entry.empty,
        conflicts: [],
        feedback: '',
      })
      if (lane.verdict !== null || group.kind === 'variations') return move(lane, 'ready')
      return move(lane, group.kind === 'file' ? 'verify' : 'review')
    case 'check-failed':
      lane.checks = 'failed'
      return sendBack(group, lane, entry.output, 'The checks still fail', 'check')
    case 'verified':
      return judge(group, lane, entry.verdict)
    case 'edited':
      lane.verdict = null
      return move(lane, 'check')
    case 'taken-up':
      move(lane, 'implement')
      lane.takenUp = true
      return
    case 'opened':
      Object.assign(lane, { pullRequest: entry.pullRequest, pushed: versionOf(lane), wanted: null })
      return move(lane, 'ready')
    case 'landed':
      return move(lane, 'landed')
    case 'lane-failed':
      Object.assign(lane, {
        staleBase: entry.staleBase ?? lane.staleBase,
        feedback: entry.output ?? lane.feedback,
      })
      return fail(lane, entry.reason, entry.retryAt ?? lane.stage)
    case 'retried':
      Object.assign(lane, { failures: 0, reason: '' })
      // Its parents may have changed meanwhile, which only a resting lane notices.
      return move(lane, lane.retryAt === 'land' || lane.retryAt === 'open' ? 'ready' : lane.retryAt)
    case 'wanted':
      lane.wanted = entry.what
      return
    case 'seen':
      lane.seen = true
      return
    case 'skipped':
      return skip(group, lane)
  }
}

function forgetStory({ successors }: GroupState, seat: string): void {
  if (successors[seat]) successors[seat].story = ''
}

function applyInPlace(group: GroupState, entry: JournalEntry): void {
  if ('lane' in entry) {
    const lane = group.lanes.find(({ id }) => id === entry.lane)
    if (!lane) return
    const { stage, moves } = lane
    applyToLane(group, lane, entry)
    if (!isAgentStage(stage) || lane.moves === moves) return
    delete group.handedIn[laneAgentId(group, lane, stage)]
    if (lane.stage !== 'failed') forgetStory(group, laneSeat(group, lane, stage))
    return
  }
  switch (entry.type) {
    case 'desk':
      group.desk = entry.worktreeId
      return
    case 'proposed':
      group.stage = group.planOnly ? 'planned' : 'proposed'
      return
    case 'shelved':
      group.stage = 'planned'
      return
    case 'approved':
      group.stage = 'running'
      group.lanes = entry.lanes.map(newLane)
      return
    case 'briefed':
      group.briefed[entry.agentId] = { step: entry.step, turns: entry.turns }
      return
    case 'handed-in':
      group.handedIn[entry.agentId] = entry.result
      return
    case 'handed-over':
      for (const [index, seat] of entry.seats.entries()) {
        const count = (group.successors[seat]?.count ?? 0) + 1
        group.successors[seat] = { count, choice: entry.choice, story: index === 0 ? entry.story : '' }
      }
      return
    case 'review-begun':
      group.review = entry.heads
      group.reviews++
      return
    case 'reviewed':
      for (const lane of group.lanes.filter(
        (each) => each.stage === 'review' && group.review?.[each.id] === versionOf(each),
      )) {
        judge(
          group,
          lane,
          entry.verdicts.find((verdict) => verdict.lane === lane.id),
        )
        lane.reason = entry.failure ?? ''
      }
      delete group.handedIn[deskAgentId(group, 'review')]
      forgetStory(group, deskSeat(group, 'review'))
      group.review = null
      return
    case 'halted':
      group.halt = { state: entry.state, reason: entry.reason }
      return
    case 'resumed':
      // Halting closed the agents, so each must be told its job again.
      for (const briefing of Object.values(group.briefed)) briefing.step = ''
      group.halt = null
      return
    case 'budget':
      group.budget = entry.budget
      return
  }
}

/** The state after one more entry. A running step keeps the state that it began with, so that one is left as it is. */
export function apply(group: GroupState, entry: JournalEntry): GroupState {
  const next = structuredClone(group)
  applyInPlace(next, entry)
  return next
}

export function replay(spec: GroupSpec, journal: JournalEntry[]): GroupState {
  const group: GroupState = {
    ...spec,
    stage: 'planning',
    halt: null,
    desk: null,
    lanes: [],
    review: null,
    reviews: 0,
    briefed: {},
    handedIn: {},
    successors: {},
  }
  for (const entry of journal) applyInPlace(group, entry)
  return group
}
