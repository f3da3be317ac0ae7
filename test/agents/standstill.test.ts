import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { planOf } from '../support/lanes.ts'
import { startWithAgents } from './support/agents.ts'

const FAULTS = ['deny', 'escape', 'kill', 'close', 'api error', 'no credit', 'says nothing'] as const

test.for([
  ['claude', 1],
  ['codex', 2],
] as const)('whatever befalls a lane of %s, it works on or is in the inbox', async ([agent, seed]) => {
  const { call, projectId, model } = await startWithAgents()
  /** The model waits, in each turn, to be told what goes wrong. */
  let waiting: PromiseWithResolvers<object> | undefined
  const wait = () => (waiting = Promise.withResolvers()).promise as never
  model.on(/./, wait, wait).on(/^(?=[^]*Split the goal)/, { tool: 'submit_plan', input: planOf(['api']) })
  await call('groups.orchestrate', { projectId, goal: 'Open a shop', agent, auto: true })
  const coder = async () => (await call('agents.list', {})).find(({ id }) => id.includes('implement'))!
  const items = async () => (await call('inbox.list', {})).filter(({ kind }) => kind !== 'finished')

  /** Gives each item's first answer that gets things going, until the model is asked again. */
  async function untilAtWork() {
    for (;;) {
      await expect
        .poll(async () => waiting !== undefined || (await items()).some(({ choices }) => choices.length > 0))
        .toBe(true)
      if (waiting) return expect.poll(async () => (await coder())?.state).toBe('working')
      for (const { id, choices } of await items()) {
        const choice = ['deny', 'continue', 'retry', 'resume'].find((each) =>
          choices.some(({ id }) => id === each),
        )
        if (choice) await call('inbox.answer', { id, choice }).catch(() => {})
      }
    }
  }

  const [faults] = await fc.sample(fc.shuffledSubarray([...FAULTS], { minLength: FAULTS.length }), {
    seed,
    numRuns: 1,
  })
  for (const fault of faults) {
    await untilAtWork()
    const { resolve: reply } = waiting!
    waiting = undefined
    const { id: agentId, pid, terminalId } = await coder()
    if (fault === 'deny') reply({ shell: 'rm README.md', ask: true })
    if (fault === 'escape') await call('terminals.write', { terminalId: terminalId!, data: '\x1b' })
    if (fault === 'kill') process.kill(pid!, 'SIGKILL')
    if (fault === 'close') await call('agents.close', { agentId })
    if (fault === 'api error') reply({ error: 'The request is malformed' })
    if (fault === 'no credit') reply({ error: 'Your credit balance is too low' })
    if (fault === 'says nothing') reply({ say: 'Well.' })
  }
  await untilAtWork()
})
