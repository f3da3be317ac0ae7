// Keeps one machine connected for as long as anybody wants it, and notices when the link has died.
import { setMaxListeners } from 'node:events'
import { setTimeout as delay } from 'node:timers/promises'
import { cancelled, fromFailure, toFailure } from '../../../shared/errors.ts'
import type { Failure } from '../../../shared/failure.ts'
import type { Machine } from '../../../shared/methods/machines.ts'
import { BEAT_MS, SILENCE_LIMIT_MS } from '../../../shared/remote.ts'
import {
  isInShortBreak,
  nextLine,
  type CallLine,
  type Carrier,
  type Opening,
} from '../../../shared/resumable-calls.ts'
import { abortable, newId, Signal } from '../../platform/system/index.ts'
import { logIn, needsUser, type Line, type LoginDeps, type Target } from '../login/index.ts'

const RETRY_MS = { first: 500, longest: 10_000 }
const STEADY_MS = 3000
/** How long leaving waits for a machine to take note. */
const FAREWELL_MS = 1000

export type Status = Pick<Machine, 'state' | 'step' | 'failure'>

export type SessionLine = Line & CallLine

export class Connection implements Carrier {
  target: Target
  status: Status = { state: 'connecting', step: null, failure: null }
  line: SessionLine | null = null
  lostAt: number | null = null
  readonly changed = new Signal<void>()
  readonly opened = new Signal<Opening<SessionLine>>()
  readonly failed = new Signal<Failure>()
  readonly beat = new Signal<SessionLine>()
  private readonly deps: LoginDeps
  private readonly session = newId() + newId()
  private readonly remembered = new Map<string, string>()
  private readonly ending = new AbortController()
  private logins = 0
  private wants = 0
  private isRunning = false
  private hasFrozen = false
  private pause = new AbortController()

  constructor(deps: LoginDeps, target: Target) {
    this.deps = deps
    this.target = target
    // Each call in flight listens.
    setMaxListeners(0, this.ending.signal)
  }

  /** Aborts when the machine is removed, or the host stops. */
  get ended(): AbortSignal {
    return this.ending.signal
  }

  get names(): Carrier['names'] {
    return { machine: this.target.name, host: `Spinney’s host on ${this.target.name}` }
  }

  /** Returns how to stop wanting it. A line that is up stays up. */
  want(): () => void {
    this.wants++
    if (this.status.state !== 'blocked') void this.run()
    return () => void this.wants--
  }

  /** Tries now, even if it is blocked, and fails as that try does. */
  async connect(signal: AbortSignal): Promise<SessionLine> {
    if (this.line && !this.line.isDead()) return this.line
    const failure = new AbortController()
    const stop = this.failed.on((failed) => failure.abort(fromFailure(failed)))
    this.show({ state: 'connecting' })
    this.pause.abort()
    const release = this.want()
    try {
      return await nextLine(this, AbortSignal.any([signal, failure.signal]))
    } finally {
      stop()
      release()
    }
  }

  /** `forGood` also takes back what was lent. */
  async end({ reason = cancelled(), forGood = false } = {}): Promise<void> {
    const { line } = this
    this.ending.abort(reason)
    if (!line) return
    await Promise.race([
      line.call('link.leave', { ...line.of, forGood }).catch(() => {}),
      delay(FAREWELL_MS, null, { ref: false }),
    ])
    line.close()
  }

  private show(change: Partial<Status>): void {
    const before = JSON.stringify(this.status)
    this.status = { ...this.status, ...change }
    if (JSON.stringify(this.status) !== before && !this.ended.aborted) this.changed.emit()
  }

  private async run(): Promise<void> {
    if (this.isRunning) return
    this.isRunning = true
    let pauseMs = 0
    while (this.wants > 0 && !this.ended.aborted && this.status.state !== 'blocked') {
      const begunAt = Date.now()
      const wasUp = await this.attempt()
      // The first try after a break is made at once, unless the line broke as soon as it was up.
      const isFresh = wasUp && Date.now() - begunAt > STEADY_MS
      pauseMs = isFresh
        ? 0
        : Math.min(RETRY_MS.longest, wasUp ? RETRY_MS.first : pauseMs * 2 || RETRY_MS.first)
      this.pause = new AbortController()
      if (this.status.state === 'offline')
        await delay(pauseMs, null, { signal: AbortSignal.any([this.pause.signal, this.ended]) }).catch(
          () => {},
        )
    }
    this.isRunning = false
  }

  /** Lasts as long as the line does. False if none came up. */
  private async attempt(): Promise<boolean> {
    let opening: Opening<SessionLine>
    try {
      opening = await this.open()
    } catch (error) {
      const failure = toFailure(error)
      this.show({ state: needsUser(failure.code) ? 'blocked' : 'offline', step: null, failure })
      this.failed.emit(failure)
      return false
    }
    const { line } = opening
    this.line = line
    this.opened.emit(opening)
    this.show({ state: 'connected', step: null, failure: null })
    await line.closed
    this.line = null
    this.lostAt = line.heardAt
    this.show({ state: 'offline' })
    return true
  }

  private async open(): Promise<Opening<SessionLine>> {
    const line = await logIn(this.deps, this.target, {
      signal: this.ended,
      remembered: this.remembered,
      unshared: this.hasFrozen,
      onStep: (step) => this.show({ step }),
    })
    const held = Object.assign(line, { of: { session: this.session, login: ++this.logins } })
    this.watch(held)
    try {
      const answer = new Promise<boolean>((onItem, reject) =>
        line.call('link.hold', held.of, { onItem }).catch(reject),
      )
      return {
        line: held,
        resumed: await abortable(answer, this.ended),
        afterShortBreak: isInShortBreak(this),
      }
    } catch (error) {
      line.close()
      throw error
    }
  }

  /** By the clock, which also counts the time that this machine slept. */
  private watch(line: SessionLine): void {
    const timer = setInterval(() => {
      if (Date.now() - line.heardAt > SILENCE_LIMIT_MS) {
        this.hasFrozen = true
        line.close()
      } else if (this.line === line) this.beat.emit(line)
    }, BEAT_MS)
    void line.closed.then(() => clearInterval(timer))
  }
}
