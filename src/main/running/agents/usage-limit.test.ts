import { expect, test } from 'vitest'
import { causeOf } from './usage-limit.ts'

const at = (day: number, hour: number, minute: number, second = 0) =>
  new Date(2026, 11, day, hour, minute, second).getTime()
const NOW = at(29, 18, 21, 30)

test.each([
  ["You've hit your 5-hour limit · resets 8:22pm (Europe/Berlin)", at(29, 20, 23)],
  ["You've hit your weekly limit · resets Dec 31, 9am", at(31, 9, 1)],
  ['You’ve hit your usage limit. Purchase more credits or try again at 6:21 PM.', at(29, 18, 22)],
  ['You’ve hit your usage limit. Try again at 2:05 AM.', at(30, 2, 6)],
  ['You’ve hit your usage limit. Try again at Dec 30th, 2026 8:21 PM.', at(30, 20, 22)],
  ['Rate limit reached. Please try again in 2 hours.', at(29, 20, 21, 30)],
  ['Credit balance is too low', null],
  ['You have exhausted your daily quota on the model of 2026-05-01.', null],
])('%s is a usage limit', async (message, resetsAt) => {
  expect(await causeOf(message, null, NOW)).toEqual({ limit: { resetsAt, resumes: false } })
})

test.each(['Prompt is too long: over the limit of 200000 tokens', 'Overloaded. Try again in 5 minutes.'])(
  '%s is none',
  async (message) => {
    expect(await causeOf(message, NOW, NOW)).toEqual({})
  },
)
