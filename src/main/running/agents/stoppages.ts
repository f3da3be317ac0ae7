// What gets an agent going again after it died, or after it reached its usage limit.
import { setTimeout as delay } from 'node:timers/promises'
import { messageOf, SpinneyError } from '../../../shared/errors.ts'
import type { Agents } from './agents.ts'
import type { MonitorDeps } from './monitor.ts'
import type { AgentRow } from './rows.ts'

type Deps = MonitorDeps & { agents: Agents }

/** The vendor's clock may be a little behind. */
const AFTER_RESET_MS = 5000
/** A timer does not count the time that the machine sleeps. */
const LONGEST_TIMER_MS = 30_000

function messageFor({ limit, sessionId, task }: AgentRow): string {
  const why = limit
    ? 'Your usage limit has reset. Carry on with your work.'
    : 'Your program ended in the middle of a turn. See what state the files are in, and carry on.'
  // With no conversation to go back to, it knows nothing.
  return sessionId || !task ? why : `${task}\n\n${why}`
}

export class Stoppages {
  private readonly deps: Deps
  private readonly waits = new Map<AgentRow, AbortController>()

  constructor(deps: Deps) {
    this.deps = deps
  }

  /** Call it once the agents are recovered. */
  start(): void {
    this.deps.rows.changed.on((row) => this.review(row))
    for (const row of this.deps.rows.all()) this.review(row)
  }

  async carryOn(row: AgentRow, signal?: AbortSignal): Promise<void> {
    const { agents, turns } = this.deps
    if (!row.died && !row.limit)
      throw new SpinneyError('wrong-state', 'This agent has gone on already.', 'Send it a message instead.')
    try {
      await agents.send({ worktreeId: row.worktreeId, agentId: row.id, text: messageFor(row) }, signal)
    } catch (error) {
      // Resuming its program has taken it out of the inbox.
      if (!row.closed && !signal?.aborted) turns.failAfterAll(row, messageOf(error))
      throw error
    }
  }

  resumeAtReset(row: AgentRow, resumes: boolean): void {
    if (!row.limit?.resetsAt)
      throw new SpinneyError(
        'wrong-state',
        row.limit
          ? 'Its vendor has not said when the limit is reset.'
          : 'This agent is not at a usage limit.',
        'Send it a message when it can work again, or hand its work over.',
      )
    this.deps.rows.update(row, { limit: { ...row.limit, resumes } })
  }

  private review(row: AgentRow): void {
    const wanted = Boolean(row.limit?.resumes) && !row.closed
    const waiting = this.waits.get(row)
    if (wanted && !waiting) {
      const { background } = this.deps
      const wait = new AbortController()
      this.waits.set(row, wait)
      const signal = AbortSignal.any([wait.signal, background.signal])
      background.run('Waiting for a usage limit to be reset', this.resumeInTime(row, signal))
    } else if (!wanted && waiting) {
      this.waits.delete(row)
      waiting.abort()
    }
  }

  private async resumeInTime(row: AgentRow, signal: AbortSignal): Promise<void> {
    const left = (): number => (row.limit?.resetsAt ?? 0) + AFTER_RESET_MS - Date.now()
    try {
      while (left() > 0) await delay(Math.min(left(), LONGEST_TIMER_MS), undefined, { signal })
      await this.carryOn(row, signal)
    } catch (error) {
      if (signal.aborted || !row.limit) return
      const message = `It could not be resumed. ${messageOf(error)}`
      this.deps.rows.update(row, { limit: { ...row.limit, resumes: false }, message, unread: true })
    }
  }
}
