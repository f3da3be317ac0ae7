import { expect, test } from 'vitest'
import { awaitingChecks } from './checks.ts'

test('a head with no check is given time for one to appear, once', async () => {
  const bare = { number: 1, state: 'open', head: 'a', draft: false, checks: [] }
  const read = (pull, before, now, workflows = false) =>
    awaitingChecks(pull, before, async () => workflows, now)
  const young = await read(bare, null, 0)
  const checked = { ...bare, checks: [{ state: 'passed' }] }
  const answers = await Promise.all([
    read(bare, null, 0, true),
    read(bare, young, 9999),
    read(bare, young, 10_000),
    read(bare, bare, 20_000),
    read(checked, young, 1),
    read({ ...bare, head: 'b' }, checked, 0),
    read(bare, { ...bare, draft: true }, 0),
  ])
  expect(answers.map((pull) => pull.awaitsChecksUntil ?? null)).toEqual([
    60_000,
    10_000,
    null,
    null,
    null,
    60_000,
    10_000,
  ])
})
