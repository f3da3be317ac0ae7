import { expect, test } from 'vitest'
import { ConcurrencyLimit, withoutHurry } from './concurrency-limit.ts'

test('unhurried work gives way, and is never shut out', async () => {
  const slots = new ConcurrencyLimit({ hurried: 2, unhurried: 2 })
  const running = new Map<string, () => void>()
  const start = (name: string) =>
    slots.run(() =>
      new Promise<void>((resolve) => running.set(name, resolve)).then(() => running.delete(name)),
    )
  const all = [...['a', 'b', 'c'].map(start), ...withoutHurry(() => ['x', 'y', 'z'].map(start))]
  const finish = async (names: string, left: string) => {
    for (const name of names) running.get(name)!()
    await expect.poll(() => [...running.keys()].sort().join('')).toBe(left)
  }
  await finish('', 'abx')
  await finish('ax', 'bcy')
  await finish('bc', 'yz')
  await finish('yz', '')
  await Promise.all(all)
})
