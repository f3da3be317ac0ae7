import { expect, onTestFinished, test, vi } from 'vitest'
import { Presence } from './presence.ts'

test('a user who walks away from a window has left a minute after their last key', () => {
  vi.useFakeTimers()
  onTestFinished(() => void vi.useRealTimers())
  const [presence, left] = [new Presence(), vi.fn()]
  presence.left.on(left)
  presence.note('window', true)
  vi.advanceTimersByTime(50_000)
  presence.note('window', true)
  vi.advanceTimersByTime(59_000)
  expect([presence.isAtWindow, left.mock.calls.length]).toEqual([true, 0])
  vi.advanceTimersByTime(1000)
  expect([presence.isAtWindow, left.mock.calls.length]).toEqual([false, 1])
})
