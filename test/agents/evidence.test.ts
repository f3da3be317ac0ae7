import { expect, test } from 'vitest'
import { startWithAgents } from './support/agents.ts'

test.each([
  ['claude', 'codex'],
  ['codex', 'claude'],
])('%s checks its work and mends a failure, and %s reviews it', async (coder, reviewer) => {
  const { spinney, call, repo, trust, create, model, until, question } = await startWithAgents()
  repo.commit({ '.spinney/worktree.json': JSON.stringify({ checks: ['grep hello greeting.txt'] }) })
  await trust()
  await spinney.json('automate', '--after-turn', 'checks', '--send-back', 'checks')
  const review = { summary: 'Terse.', findings: [{ path: 'greeting.txt', line: 1, text: 'Greet whom?' }] }
  model
    .on('not handed in your review', { tool: 'submit_review', input: review }, { say: 'Handed in.' })
    .on(
      'checks do not pass',
      { shell: 'spinney heavy -- sh -c "echo hello > greeting.txt"', ask: true },
      { say: 'Mended.' },
    )
    .on(
      'Add a greeting',
      { shell: 'echo hi > greeting.txt', ask: true },
      { tool: 'run_checks', input: {} },
      { say: 'Done.' },
    )
    .on('Review its work', { say: 'It looks fine.' })
  const topic = await create('topic', { agent: coder, task: 'Add a greeting' })

  await call('inbox.answer', { id: (await question()).id, choice: 'allow' })
  await call('inbox.answer', { id: (await question()).id, choice: 'allow' })
  await expect
    .poll(async () => (await spinney.json('list'))[0], { timeout: 90_000 })
    .toMatchObject({ toReview: true, checks: { result: 'passed', current: true } })
  expect(model.saw('checks do not pass')[0]).toMatch(/spinney heavy[^]*failed with exit code 1/)
  const { id } = await until(topic, 'done')

  expect(await spinney.json('review', 'topic', '--agent', reviewer)).toMatchObject({
    state: 'done',
    ...review,
  })
  await expect.poll(() => call('agents.list', topic)).toMatchObject([{ id }])
  expect(await call('agents.list', { ...topic, closed: true })).toEqual([])
})
