import { once } from 'node:events'
import { availableParallelism } from 'node:os'
import { Worker } from 'node:worker_threads'
import pLimit from 'p-limit'
import { programPath } from '../system/programs.ts'
import type { JobAnswer, JobName, Jobs } from './jobs.ts'

/** Beyond four, workers mostly wait for the file system's locks. */
const WORKERS = Math.min(4, Math.max(2, availableParallelism()))
const IDLE_MS = 60_000

/** A few workers that all copies share, job by job. */
export class CopyWorkers {
  private readonly slots = pLimit(WORKERS)
  private readonly idle: { worker: Worker; timer: NodeJS.Timeout }[] = []

  run<Name extends JobName>(name: Name, input: Jobs[Name]['input']): Promise<Jobs[Name]['output']> {
    return this.slots(async () => {
      const worker = this.take()
      worker.postMessage({ name, input })
      const [answer] = (await once(worker, 'message')) as [JobAnswer]
      this.release(worker)
      if ('error' in answer) throw Object.assign(new Error(answer.error.message), answer.error)
      return answer.output as Jobs[Name]['output']
    })
  }

  /**
   * Works through `queue`, which `work` may add to. After a failure or a cancel it still waits for the jobs
   * in flight, so that the caller can delete what they wrote.
   */
  async drain<Item>(queue: Item[], signal: AbortSignal, work: (item: Item) => Promise<void>): Promise<void> {
    const running = new Set<Promise<void>>()
    try {
      while (queue.length + running.size > 0) {
        signal.throwIfAborted()
        for (const item of queue.splice(Math.max(0, queue.length - (WORKERS - running.size)))) {
          const job: Promise<void> = work(item).then(() => void running.delete(job))
          running.add(job)
        }
        await Promise.race(running)
      }
    } finally {
      await Promise.allSettled(running)
    }
  }

  private take(): Worker {
    const resting = this.idle.pop()
    clearTimeout(resting?.timer)
    const worker = resting?.worker ?? new Worker(programPath('copy-worker'), { trackUnmanagedFds: false })
    worker.ref()
    return worker
  }

  private release(worker: Worker): void {
    // Those at the front have rested longest.
    const timer = setTimeout(() => void this.idle.shift()?.worker.terminate(), IDLE_MS).unref()
    worker.unref()
    this.idle.push({ worker, timer })
  }
}
