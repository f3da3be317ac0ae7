import { availableParallelism } from 'node:os'
import { Worker } from 'node:worker_threads'
import pLimit from 'p-limit'
import { programPath } from '../../platform/system/index.ts'
import type { JobAnswer, JobName, Jobs } from './jobs.ts'

/** Beyond four, workers mostly wait for the file system's locks. */
const WORKERS = Math.min(4, Math.max(2, availableParallelism()))
/** Each worker has its next job in hand, or it would stand idle while the main thread answers. */
const JOBS_AT_ONCE = 2 * WORKERS
const IDLE_MS = 60_000

interface Member {
  worker: Worker
  /** A worker answers in the order of asking. */
  waiting: ((answer: JobAnswer) => void)[]
  retire?: NodeJS.Timeout
}

/** A few workers that all copies share, job by job. */
export class CopyWorkers {
  private readonly slots = pLimit(JOBS_AT_ONCE)
  private readonly members = new Set<Member>()

  run<Name extends JobName>(name: Name, input: Jobs[Name]['input']): Promise<Jobs[Name]['output']> {
    return this.slots(async () => {
      const { worker, waiting, retire } = this.leastBusy()
      clearTimeout(retire)
      worker.ref()
      worker.postMessage({ name, input })
      const answer = await new Promise<JobAnswer>((resolve) => waiting.push(resolve))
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
        for (const item of queue.splice(Math.max(0, queue.length - (JOBS_AT_ONCE - running.size)))) {
          const job: Promise<void> = work(item).then(() => void running.delete(job))
          running.add(job)
        }
        await Promise.race(running)
      }
    } finally {
      await Promise.allSettled(running)
    }
  }

  private leastBusy(): Member {
    const [best] = [...this.members].sort((a, b) => a.waiting.length - b.waiting.length)
    return best && (best.waiting.length === 0 || this.members.size >= WORKERS) ? best : this.start()
  }

  private start(): Member {
    const worker = new Worker(programPath('copy-worker'), { trackUnmanagedFds: false })
    const member: Member = { worker, waiting: [] }
    this.members.add(member)
    worker.on('message', (answer: JobAnswer) => {
      member.waiting.shift()?.(answer)
      if (member.waiting.length > 0) return
      worker.unref()
      member.retire = setTimeout(() => {
        this.members.delete(member)
        void worker.terminate()
      }, IDLE_MS).unref()
    })
    worker.on('error', ({ message, code }: NodeJS.ErrnoException) => {
      this.members.delete(member)
      for (const answer of member.waiting.splice(0)) answer({ error: { message, code } })
    })
    return member
  }
}
