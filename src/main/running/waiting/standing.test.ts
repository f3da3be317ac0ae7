import { expect, test } from 'vitest'
import type { Agent } from '../../../shared/methods/agents.ts'
import { standingIn } from './standing.ts'

const FINISHED = { id: 'a', state: 'done', turn: 'finished', detail: '', limit: null, exitCode: null }
const limited = (resumes: boolean): Partial<Agent> => ({
  state: 'limited',
  turn: 'failed',
  limit: { resetsAt: 1, resumes },
})

test.each<[string, Partial<Agent>[], string, boolean]>([
  ['asleep after its work', [{ state: 'exited' }], 'done', true],
  ['queued with a second message', [{ state: 'queued' }], 'queued', false],
  ['yet to take up its task', [{ turn: 'expected' }], 'working', false],
  ['at its limit', [limited(false)], 'limited', true],
  ['at its limit, to be resumed', [limited(true)], 'limited', false],
  ['asleep after an API error', [{ state: 'exited', turn: 'failed' }], 'failed', true],
  ['quiet, and then crashed', [{ state: 'exited', exitCode: 3 }], 'failed', true],
  ['interrupted', [{ turn: 'interrupted' }], 'needs-you', true],
  ['never given a task', [{ turn: 'none' }], 'needs-you', true],
  ['done beside an idle card', [{}, { turn: 'none' }], 'done', true],
  ['done beside one that failed', [{ state: 'failed', turn: 'failed' }, {}], 'failed', true],
  ['failed beside one that goes on', [{ state: 'failed', turn: 'failed' }, limited(true)], 'limited', false],
])('an agent that is %s', (_, agents, state, settled) => {
  const described = agents.map((agent) => ({ ...FINISHED, ...agent }) as Agent)
  expect(standingIn({ state: 'ready', error: null }, described)).toMatchObject({ state, settled })
})

test('a worktree whose agent has not started', () => {
  expect(standingIn({ state: 'preparing', error: null }, [])).toMatchObject({ settled: false })
  expect(standingIn({ state: 'failed', error: null }, [])).toMatchObject({ state: 'failed', settled: true })
})
