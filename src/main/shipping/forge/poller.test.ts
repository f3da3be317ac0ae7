import { expect, onTestFinished, test, vi } from 'vitest'
import { Signal } from '../../platform/system/index.ts'
import { Poller } from './poller.ts'

test('the forge is asked often while a check runs, seldom for a hidden window, and never with none', async () => {
  vi.useFakeTimers()
  onTestFinished(() => void vi.useRealTimers())
  const pull = { state: 'open', mergeable: 'yes', reviews: [], checks: [] }
  const refresh = vi.fn(async () => {})
  const poller = new Poller({
    projects: { list: () => [{ id: 'shop' }] },
    worktrees: { known: () => [{}, {}, {}] },
    forges: { stillHasNone: () => false },
    pullRequests: { stirred: new Signal(), known: () => pull, refresh },
  } as never)
  async function batchesInAnHour(visible?: boolean) {
    const window = new AbortController()
    if (visible !== undefined) void poller.follow(visible, window.signal)
    refresh.mockClear()
    await vi.advanceTimersByTimeAsync(3_600_000)
    window.abort()
    return refresh.mock.calls.length
  }

  expect(await batchesInAnHour(true)).toBe(30)
  pull.checks.push({ state: 'running' })
  expect([await batchesInAnHour(true), await batchesInAnHour(false), await batchesInAnHour()]).toEqual([
    180, 6, 0,
  ])
})
