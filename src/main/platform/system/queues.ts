/** Runs work one at a time for each key. */
export class KeyedQueue {
  private readonly tails = new Map<string, Promise<unknown>>()

  run<Result>(key: string, work: () => Promise<Result>): Promise<Result> {
    const result = (this.tails.get(key) ?? Promise.resolve()).then(work)
    const forget = (): void => {
      if (this.tails.get(key) === tail) this.tails.delete(key)
    }
    const tail = result.then(forget, forget)
    this.tails.set(key, tail)
    return result
  }

  isBusy(key: string): boolean {
    return this.tails.has(key)
  }
}

/** One read in flight for each key. Callers share a read only if it starts after they asked, so none is stale. */
export class SharedReads<Result> {
  private readonly queue = new KeyedQueue()
  private readonly waiting = new Map<string, Promise<Result>>()

  read(key: string, work: () => Promise<Result>): Promise<Result> {
    const read =
      this.waiting.get(key) ??
      this.queue.run(key, () => {
        this.waiting.delete(key)
        return work()
      })
    this.waiting.set(key, read)
    return read
  }
}
