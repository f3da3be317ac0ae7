import { cancelled } from '../../../shared/errors.ts'
import { count } from '../../../shared/text.ts'

interface Deps {
  cap: () => number
  /** The ids of the agents that are starting or working. */
  atWork: () => string[]
  onQueueChanged: (agentId: string) => void
}

/** The cap on agents that work at once, and the queue behind it. First come, first served. */
export class Slots {
  private readonly deps: Deps
  private readonly queue = new Map<string, () => void>()
  /** Given a slot, and not yet seen at work. */
  private readonly granted = new Set<string>()
  /** At work only in that they wait for other agents. */
  private readonly lent: string[] = []

  constructor(deps: Deps) {
    this.deps = deps
  }

  get free(): number {
    return Math.max(0, this.deps.cap() - this.taken())
  }

  /** Why this agent waits; null if it does not. */
  reasonFor(agentId: string): string | null {
    const ahead = [...this.queue.keys()].indexOf(agentId)
    if (ahead < 0) return null
    const place = ahead === 0 ? 'next in line' : `${ahead} ahead of it`
    return `The cap of ${count(this.deps.cap(), 'working agent')} is reached; ${place}`
  }

  /** Runs `start` once there is a slot. From its end on, the agent's state holds the slot. */
  async use<Result>(agentId: string, signal: AbortSignal, start: () => Promise<Result>): Promise<Result> {
    signal.throwIfAborted()
    const turn = Promise.withResolvers<void>()
    const leave = (): void => turn.reject(cancelled())
    signal.addEventListener('abort', leave)
    this.queue.set(agentId, turn.resolve)
    this.review()
    this.deps.onQueueChanged(agentId)
    try {
      await turn.promise
      return await start()
    } finally {
      signal.removeEventListener('abort', leave)
      this.queue.delete(agentId)
      this.granted.delete(agentId)
      this.review()
      this.deps.onQueueChanged(agentId)
    }
  }

  /** An agent that waits for its own children must not keep them from starting. */
  async lendWhile<Result>(agentId: string, work: Promise<Result>): Promise<Result> {
    this.lent.push(agentId)
    this.review()
    try {
      return await work
    } finally {
      this.lent.splice(this.lent.indexOf(agentId), 1)
    }
  }

  review(): void {
    for (const [agentId, grant] of this.queue) {
      if (this.free === 0) return
      this.queue.delete(agentId)
      this.granted.add(agentId)
      grant()
    }
  }

  private taken(): number {
    return new Set([...this.deps.atWork().filter((id) => !this.lent.includes(id)), ...this.granted]).size
  }
}
