import { AsyncLocalStorage } from 'node:async_hooks'

const unhurried = new AsyncLocalStorage<boolean>()

/** All that `work` starts gives way to what the user is waiting for. */
export function withoutHurry<Result>(work: () => Result): Result {
  return unhurried.run(true, work)
}

/** Limits how much runs at once. Unhurried work has fewer slots, and only one while other work runs. */
export class ConcurrencyLimit {
  private readonly limits: { hurried: number; unhurried: number }
  private readonly running = { hurried: 0, unhurried: 0 }
  private readonly waiting = { hurried: [] as (() => void)[], unhurried: [] as (() => void)[] }

  constructor(limits: { hurried: number; unhurried: number }) {
    this.limits = limits
  }

  async run<Result>(work: () => Promise<Result>): Promise<Result> {
    const kind = unhurried.getStore() ? 'unhurried' : 'hurried'
    await new Promise<void>((resolve) => {
      this.waiting[kind].push(resolve)
      this.admit()
    })
    try {
      return await work()
    } finally {
      this.running[kind]--
      this.admit()
    }
  }

  private admit(): void {
    for (const kind of ['hurried', 'unhurried'] as const) {
      const limit = kind === 'unhurried' && this.running.hurried > 0 ? 1 : this.limits[kind]
      while (this.running[kind] < limit && this.waiting[kind].length > 0) {
        this.running[kind]++
        this.waiting[kind].shift()?.()
      }
    }
  }
}
