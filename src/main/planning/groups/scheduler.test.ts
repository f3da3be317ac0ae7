import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import type { Agent } from '../../../shared/methods/agents.ts'
import {
  agentOf,
  type JournalEntry,
  type GroupSpec,
  type GroupState,
  type LaneSpec,
  type GroupStep,
} from './model.ts'
import { about } from './questions.ts'
import { footingOf, isWorking, nextSteps, parentsOf } from './scheduler.ts'
import { jobIsOver } from './standstill.ts'
import { apply, replay } from './state.ts'

const runs = fc.record({
  kind: fc.constantFrom('goal', 'file'),
  auto: fc.boolean(),
  max: fc.option(fc.integer({ min: 1, max: 3 })),
  /** For each lane, the earlier ones that it depends on. */
  parents: fc.array(fc.uniqueArray(fc.nat(4), { maxLength: 2 }), { minLength: 1, maxLength: 5 }),
  /** Chooses each step and its outcome. Once it runs out, all goes well. */
  dice: fc.array(fc.noBias(fc.nat(99)), { maxLength: 150, size: 'max' }),
})

function start({ kind, auto, max, parents }) {
  const spec = {
    id: 'g',
    goal: 'Open a shop',
    kind,
    auto: auto && kind === 'goal',
    max,
    planOnly: false,
    maxMends: 3,
    debugAt: 2,
    opensPullRequests: kind === 'file',
  } as GroupSpec
  const lanes = parents.map((earlier: number[], index: number) => ({
    id: `l${index}`,
    research: index === 1 ? 'Why?' : '',
    dependsOn: earlier.filter((other) => other < index).map((other) => `l${other}`),
  })) as LaneSpec[]
  return { spec, lanes }
}

/** What the world makes of a step. */
function outcome(
  group: GroupState,
  step: GroupStep,
  lanes: LaneSpec[],
  roll: () => number,
  commit: string,
): JournalEntry {
  const verdictFor = (lane: string) =>
    ({ lane, verdict: roll() < 25 ? 'changes' : 'approve', findings: 'Mend it' }) as const
  if (step.type === 'record') return step.entry
  if (step.type === 'desk') return { type: 'desk', worktreeId: 'desk' }
  if (step.type === 'plan') return { type: 'proposed' }
  if (step.type === 'approve') return { type: 'approved', lanes }
  if (step.type === 'review')
    return { type: 'reviewed', verdicts: roll() < 10 ? [] : Object.keys(group.review!).map(verdictFor) }
  const lane = step.lane.id
  if (roll() < 5) return { type: 'lane-failed', lane, reason: 'Bad luck' }
  switch (step.stage) {
    case 'prepare':
      return { type: 'prepared', lane, worktreeId: lane, stackedOn: [] }
    case 'stack': {
      const conflicts = roll() < 15 ? ['file'] : []
      return {
        type: 'stacked',
        lane,
        stackedOn: [],
        conflicts,
        footing: conflicts.length > 0 ? '' : footingOf(group, step.lane),
      }
    }
    case 'implement':
      return { type: 'implemented', lane }
    case 'check':
      if (roll() < 30) return { type: 'check-failed', lane, output: 'Red' }
      return { type: 'checked', lane, checks: roll() < 10 ? 'none' : 'passed', head: commit, empty: false }
    case 'verify':
      return { type: 'verified', lane, verdict: verdictFor(lane) }
    case 'open':
      return { type: 'opened', lane, pullRequest: 1 }
    case 'land':
      return roll() < 20
        ? { type: 'lane-failed', lane, reason: 'Conflict', retryAt: 'stack', staleBase: true }
        : { type: 'landed', lane }
    default:
      return { type: 'advised', lane, text: 'Advice' }
  }
}

/** What a patient user does when nothing runs. */
function userEntry(group: GroupState, lanes: LaneSpec[]): JournalEntry | undefined {
  if (group.halt) return { type: 'resumed' }
  if (group.stage === 'proposed') return { type: 'approved', lanes }
  for (const { id: lane, stage, wanted, pullRequest } of group.lanes) {
    if (stage === 'failed') return { type: 'retried', lane }
    if (stage === 'ready' && pullRequest) return { type: 'landed', lane }
    if (stage === 'ready' && !wanted && group.kind === 'goal') return { type: 'wanted', lane, what: 'land' }
  }
}

test('with a crash after every entry, no step is repeated and every lane lands once, in dependency order', async () => {
  const property = fc.property(runs, (run) => {
    const { spec, lanes } = start(run)
    const dice = [...run.dice]
    const roll = () => dice.pop() ?? 99
    const journal: JournalEntry[] = run.kind === 'file' ? [{ type: 'approved', lanes }] : []
    const completed = new Set<string>()
    /** Steps keep the state that they began with, as in the runner. */
    let begun = new Map<string, GroupState>()
    let live = replay(spec, journal)

    for (;;) {
      const group = replay(spec, JSON.parse(JSON.stringify(journal)))
      expect(JSON.stringify(group)).toBe(JSON.stringify(live))
      const room = 1 + (roll() % 3)
      const steps = nextSteps(group, room)
      begun = new Map(steps.map(({ key }) => [key, begun.get(key) ?? group]))
      expect(steps.filter(({ key }) => completed.has(key))).toEqual([])

      const admitted = steps.filter((step) => step.type === 'record' && step.entry.to === 'prepare').length
      const working = group.lanes.filter(({ stage }) => isWorking(stage)).length
      expect(admitted <= room && (admitted === 0 || admitted + working <= (spec.max ?? Infinity))).toBe(true)
      for (const lane of group.lanes.filter(({ stage }) => stage === 'land' || stage === 'open')) {
        expect(
          parentsOf(group, lane).every(({ stage }) => stage === 'landed') &&
            lane.footing === footingOf(group, lane),
        ).toBe(true)
        if (lane.stage === 'land' && !lane.wanted)
          expect([spec.auto, lane.checks, lane.verdict]).toEqual([true, 'passed', 'approve'])
      }

      const step = steps.find(({ type }) => type === 'record') ?? steps[roll() % steps.length]
      const entry: JournalEntry | undefined = !step
        ? userEntry(group, lanes)
        : roll() < 2
          ? { type: 'halted', state: 'stopped', reason: '' }
          : outcome(begun.get(step.key)!, step, lanes, roll, `c${journal.length}`)
      if (!entry) break
      if (step && step.type !== 'record' && entry.type !== 'halted') completed.add(step.key)
      expect(journal.push(entry)).toBeLessThan(1000)
      live = apply(live, entry)
    }
    expect(journal.flatMap((entry) => (entry.type === 'landed' ? [entry.lane] : [])).sort()).toEqual(
      lanes.map(({ id }) => id),
    )
  })
  await fc.assert(property, { seed: 9, numRuns: 100 })
})

/** How an agent that was given a job may be found. */
const CONDITIONS = [
  { state: 'queued', turn: 'expected', pid: null },
  { state: 'working', turn: 'open' },
  { state: 'needs-you', turn: 'open' },
  { state: 'limited', turn: 'failed' },
  { state: 'done', turn: 'finished' },
  { state: 'done', turn: 'interrupted' },
  { state: 'failed', turn: 'failed' },
  { state: 'failed', turn: 'failed', pid: null },
  { state: 'exited', turn: 'interrupted', pid: null },
]

test('a group that is not finished has an agent working, a step running or an item in the inbox', async () => {
  const property = fc.property(runs, (run) => {
    const { spec, lanes } = start(run)
    const dice = [...run.dice]
    const roll = () => dice.pop() ?? 99
    let group = replay(spec, run.kind === 'file' ? [{ type: 'approved', lanes }] : [])
    for (let round = 0; round < 1000; round++) {
      const steps = nextSteps(group, 9)
      const seated = steps.flatMap((step) => {
        const agentId = agentOf(group, step)
        return agentId ? [{ type: 'briefed', agentId, step: step.key, turns: 0 } as const] : []
      })
      const briefed = seated.reduce(apply, group)
      const isFinished =
        group.lanes.length > 0 && group.lanes.every(({ stage }) => ['landed', 'skipped'].includes(stage))
      for (const condition of CONDITIONS) {
        const agent = { pid: 1, turns: 1, ...condition } as Agent
        const world = {
          agents: { find: (id) => id && { ...agent, id } },
          runner: { isPaused: () => false },
          tasks: { all: () => [] },
          landing: { waitsForUser: () => undefined },
        }
        const stepRuns = steps.some((step) => !agentOf(group, step) || jobIsOver(agent, false))
        const agentWorks = seated.length > 0 && ['queued', 'working'].includes(agent.state)
        // A prompt and a limit are the agent's own items; `test/agents` sees them arrive.
        const agentAsks = seated.length > 0 && ['needs-you', 'limited'].includes(agent.state)
        const groupAsks = about(world as never, briefed).length > 0
        expect(
          isFinished || stepRuns || agentWorks || agentAsks || groupAsks,
          JSON.stringify(condition),
        ).toBe(true)
      }

      const step = steps[roll() % steps.length]
      const lane = group.lanes[roll() % group.lanes.length]
      let entry = step ? outcome(group, step, lanes, roll, `c${round}`) : userEntry(group, lanes)
      if (roll() < 3) entry = { type: 'halted', state: 'failed', reason: 'Its planner failed' }
      else if (roll() < 4 && lane && lane.stage !== 'landed') entry = { type: 'skipped', lane: lane.id }
      if (!entry) break
      group = apply(group, entry)
    }
  })
  await fc.assert(property, { seed: 18, numRuns: 100 })
})

test('a lane that keeps failing is debugged once, goes to the user in the end, and holds up only what builds on it', () => {
  const { spec, lanes } = start({ kind: 'file', auto: false, max: null, parents: [[], [0], []] })
  let group = replay(spec, [{ type: 'approved', lanes }])
  const stages: string[] = []
  for (let step: GroupStep; (step = nextSteps(group, 9)[0]);) {
    const failing = step.type === 'work' && step.lane.id === 'l0'
    if (failing) stages.push(step.stage)
    const entry = outcome(group, step, lanes, () => 99, 'commit')
    group = apply(
      group,
      failing && step.stage === 'check' ? { type: 'check-failed', lane: 'l0', output: 'Red' } : entry,
    )
  }
  expect(stages.filter((stage) => stage === 'implement' || stage === 'debug').join()).toBe(
    'implement,implement,debug,implement,implement',
  )
  expect(group.lanes).toMatchObject([
    { stage: 'failed', failures: 3 },
    { stage: 'queued' },
    { stage: 'ready', pullRequest: 1 },
  ])
  expect(apply(group, { type: 'skipped', lane: 'l0' }).lanes.map(({ stage }) => stage)).toEqual([
    'skipped',
    'skipped',
    'ready',
  ])
})
