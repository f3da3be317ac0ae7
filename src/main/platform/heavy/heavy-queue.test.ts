import { expect, test, vi } from 'vitest'
import { HeavyQueue } from './heavy-queue.ts'

const GIB = 2 ** 30

function start({ cores = 8, totalBytes = 32 * GIB, cap = 0 } = {}) {
  const machine = { free: totalBytes, cap }
  const capacity = { cores, totalBytes, freeBytes: () => machine.free }
  const queue = new HeavyQueue({ capacity, usersCap: () => machine.cap, onChange: () => {} })
  function add(label: string, urgent: boolean | (() => boolean) = false) {
    const [end, leave] = [Promise.withResolvers<void>(), new AbortController()]
    const done = queue.run({ label, worktree: null, urgent, signal: leave.signal }, () => end.promise)
    const over = done.catch(() => {})
    return {
      end: () => (end.resolve(), over),
      fail: () => (end.reject(new Error('broken')), over),
      leave: () => (leave.abort(), done),
    }
  }
  const labels = () =>
    [queue.load().running, queue.load().waiting].map((jobs) => jobs.map(({ label }) => label).join(''))
  return { queue, machine, add, labels }
}

test.each([
  [2, 8, 2],
  [16, 64, 4],
  [64, 8, 4],
  [8, 1, 1],
])('%i cores and %i GiB give %i places', (cores, gib, places) => {
  expect(start({ cores, totalBytes: gib * GIB }).queue.load()).toMatchObject({ cap: places, automatic: true })
})

test('what the user waits for goes first, and a place is freed however its job ends', async () => {
  const { add, labels, queue } = start({ cap: 1 })
  let isAwaited = false
  const [a, b, , d] = [add('a'), add('b'), add('c', () => isAwaited), add('d', true)]
  expect(labels()).toEqual(['a', 'dbc'])
  isAwaited = true
  queue.review()
  await expect(d.leave()).rejects.toMatchObject({ code: 'cancelled' })
  await a.fail()
  expect(labels()).toEqual(['c', 'b'])
  await expect(b.leave()).rejects.toMatchObject({ code: 'cancelled' })
})

test('with little memory one job runs, and the next starts when there is more', async () => {
  vi.useFakeTimers()
  const { add, labels, queue, machine } = start()
  machine.free = GIB / 2
  add('a')
  add('b')
  expect([labels(), queue.load().shortOfMemory]).toEqual([['a', 'b'], true])
  machine.free = 2 * GIB
  await vi.runOnlyPendingTimersAsync()
  expect([labels(), vi.getTimerCount()]).toEqual([['ab', ''], 0])
  vi.useRealTimers()
})
