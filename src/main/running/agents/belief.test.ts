// The screens were recorded from the vendors' own programs, at the versions that `npm run test:agents` pins.
import { describe, expect, test } from 'vitest'
import screens from '../../../../test/fixtures/agent-screens.json' with { type: 'json' }
import { claude } from './adapters/claude.ts'
import { codex } from './adapters/codex.ts'
import { gemini } from './adapters/gemini.ts'
import { opencode } from './adapters/opencode.ts'
import { firstBelief, judge, type Facts, type Observation } from './belief.ts'

const ADAPTERS = { claude, codex, gemini, opencode }

/** One run of a vendor's program, on a clock of its own. */
function follow(vendor: string, given: Partial<Facts> = {}, adopted = false) {
  const { readScreen, holdsPrompts } = ADAPTERS[vendor].protocol
  const usual = { turn: 'none', hooked: true, holdsOne: false, messageWaits: false }
  const facts = { ...usual, now: 0, quietMs: 0, holdsPrompts, ...given } as Facts
  let belief = firstBelief(0, { adopted, turns: adopted ? 1 : 0 })
  function observe(seen: Observation) {
    const judgement = judge(Object.freeze(belief), seen, facts)
    belief = judgement.belief
    return { turn: judgement.turn, undecided: judgement.undecided, dialog: belief.dialog?.title ?? null }
  }
  return {
    facts,
    observe,
    show(name: string) {
      facts.quietMs = 0
      return observe({ type: 'screen', screen: readScreen(screens[vendor][name]), blank: false })
    },
    wait(milliseconds: number) {
      facts.now += milliseconds
      facts.quietMs += milliseconds
      return observe({ type: 'tick' })
    },
  }
}

const SETTLED = { turn: null, undecided: false, dialog: null }
const UNDECIDED = { ...SETTLED, undecided: true }

describe.each(Object.keys(ADAPTERS))('%s', (vendor) => {
  test('at its prompt with nothing to do, no time changes anything', () => {
    const agent = follow(vendor)
    expect([agent.show('prompt'), agent.wait(3_600_000)]).toEqual([SETTLED, SETTLED])
  })

  test('a turn lasts while it works, and one that stops with no hook was interrupted', () => {
    const agent = follow(vendor, { turn: 'open' })
    agent.observe({ type: 'at-work' })
    expect([agent.show('busy'), agent.wait(3_600_000)]).toEqual([SETTLED, SETTLED])
    expect([agent.show('prompt'), agent.wait(2400)]).toEqual([UNDECIDED, UNDECIDED])
    // A pause between two tools begins the wait anew.
    agent.show('busy')
    agent.show('prompt')
    expect([agent.wait(2400).turn, agent.wait(100).turn]).toEqual([null, 'interrupted'])
  })

  test('a turn that ended while no host ran has finished, and one that began is taken up at once', () => {
    const ended = follow(vendor, { turn: 'open' }, true)
    ended.show('prompt')
    expect(ended.wait(2500).turn).toBe('finished')
    expect(follow(vendor, { turn: 'finished' }, true).show('busy').turn).toBe('begun')
  })

  test('with working hooks, a spinner counts as a turn only once it has lasted', () => {
    const agent = follow(vendor, { turn: 'finished' })
    agent.show('prompt')
    expect([agent.show('busy'), agent.wait(5900)]).toEqual([UNDECIDED, UNDECIDED])
    expect(agent.wait(100).turn).toBe('begun')
  })

  test('a task that it never takes up is given up', () => {
    const agent = follow(vendor, { turn: 'expected' })
    agent.show('prompt')
    expect([agent.wait(29_000).turn, agent.wait(1000).turn]).toEqual([null, 'lost'])
  })
})

test.each([
  ['claude', 'Do you want to proceed?'],
  ['codex', 'Would you like to run the following command?'],
  ['gemini', 'Allow execution of [Shell]?'],
])(
  'a permission dialog of %s is reported unless its hook has, and not again once answered',
  (vendor, title) => {
    const agent = follow(vendor, { turn: 'open' })
    expect(agent.show('permission')).toEqual(UNDECIDED)
    expect(agent.wait(2000)).toEqual({ ...SETTLED, dialog: title })
    agent.facts.holdsOne = true
    expect(agent.wait(60_000)).toEqual(SETTLED)
    agent.facts.holdsOne = false
    expect([agent.observe({ type: 'answered' }), agent.wait(2000)]).toEqual([UNDECIDED, UNDECIDED])
  },
)

test.each(['claude', 'codex'])('the trust dialog of %s is reported, and loses no task', (vendor) => {
  const agent = follow(vendor, { turn: 'expected' })
  agent.show('trust')
  expect(agent.wait(600_000)).toEqual({ ...SETTLED, dialog: expect.stringMatching(/^Trust this/) })
})

test('half-typed text is reported only when a message waits behind it', () => {
  const agent = follow('claude', { turn: 'finished' }, true)
  agent.show('halfTyped')
  expect(agent.wait(60_000)).toEqual(SETTLED)
  agent.facts.messageWaits = true
  expect(agent.wait(1).dialog).toBe('A message waits until its input is empty')
  expect(agent.show('prompt')).toEqual(SETTLED)
})
