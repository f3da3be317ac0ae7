// Calls that come over a link which may break. Each is made once, goes on without its caller, and keeps its answer
// until the caller has it.
import { SpinneyError } from '../../../shared/errors.ts'
import { deviceOf, type CallContext, type Caller } from '../../../shared/method.ts'
import { untilAborted, type RawCall } from '../../../shared/peer.ts'
import { BEAT_MS } from '../../../shared/remote.ts'
import { abortable, Signal } from '../../platform/system/index.ts'

/** How long answers wait for a caller who is gone. */
const SESSION_LIFE_MS = 24 * 60 * 60_000
/** Of one call's progress. A caller who has missed more gets the latest. */
const MAX_KEPT_ITEMS = 1000

/** Each page that a browser loads opens one, and cannot be relied on to end it. */
const MAX_SESSIONS_OF_DEVICE = 50

interface OfSession {
  session: string
  login: number
}

interface Request extends OfSession {
  number: number
  method: string
  input: unknown
  seen: number
  onlyIfBegun: boolean
}

interface KeptCall {
  answer: Promise<unknown>
  cancel: AbortController
  items: { count: number; latest: unknown[]; next: Signal<unknown> }
}

interface Session {
  deviceId: string | undefined
  isHeld: boolean
  login: number
  calls: Map<number, KeptCall>
  expiry: NodeJS.Timeout
}

export class Sessions {
  readonly changed = new Signal<void>()
  /** A session's link has broken, or its caller has gone. */
  readonly lost = new Signal<string>()
  private readonly dispatch: (caller: Caller) => RawCall
  private readonly all = new Map<string, Session>()

  constructor(dispatch: (caller: Caller) => RawCall) {
    this.dispatch = dispatch
  }

  /** Those of another machine's host. */
  get areOpen(): boolean {
    return [...this.all.values()].some(({ deviceId }) => deviceId === undefined)
  }

  async hold(
    { session: id, login }: OfSession,
    { caller, signal, emit }: CallContext<boolean>,
  ): Promise<void> {
    const known = this.all.get(id)
    const session = known ?? {
      deviceId: deviceOf(caller),
      isHeld: true,
      login,
      calls: new Map(),
      expiry: setTimeout(() => this.end(id), SESSION_LIFE_MS).unref(),
    }
    session.login = Math.max(session.login, login)
    session.isHeld = true
    this.all.set(id, session)
    if (session.deviceId) this.dropOldest(session.deviceId)
    this.changed.emit()
    const beat = (): void => emit(known !== undefined)
    const beating = setInterval(beat, BEAT_MS)
    beat()
    await untilAborted(signal)
    clearInterval(beating)
    if (session.login !== login) return
    session.isHeld = false
    this.lost.emit(id)
  }

  /** Nothing is awaited before the call begins, so that keys reach a terminal in the order in which they came. */
  call(request: Request, { caller, signal, emit }: CallContext<unknown>): Promise<unknown> {
    const { calls } = this.current(request)
    if (request.onlyIfBegun && !calls.has(request.number))
      throw new SpinneyError('not-begun', 'That call never arrived.', 'Make it again if it is still wanted.')
    const call = calls.get(request.number) ?? this.begin(request, caller)
    calls.set(request.number, call)
    const { count, latest, next } = call.items
    if (count > request.seen) latest.slice(request.seen - count).forEach((item) => emit(item))
    return abortable(call.answer, signal).finally(next.on(emit))
  }

  beat({ last, awaited, ...of }: OfSession & { last: number; awaited: number[] }): void {
    const { calls, expiry } = this.current(of)
    expiry.refresh()
    for (const [number, { cancel }] of calls) {
      if (number > last || awaited.includes(number)) continue
      cancel.abort()
      calls.delete(number)
    }
  }

  end(id: string): void {
    const session = this.all.get(id)
    if (!session) return
    clearTimeout(session.expiry)
    for (const { cancel } of session.calls.values()) cancel.abort()
    this.all.delete(id)
    this.changed.emit()
  }

  /** Cancels what that device has under way. */
  endAllOf(deviceId: string): void {
    for (const [id, session] of this.all) if (session.deviceId === deviceId) this.end(id)
  }

  private dropOldest(deviceId: string): void {
    const left = [...this.all].filter(([, session]) => session.deviceId === deviceId && !session.isHeld)
    for (const [id] of left.slice(0, -MAX_SESSIONS_OF_DEVICE)) this.end(id)
  }

  /** A frozen link can thaw, and deliver a call that its caller has since settled over another. */
  private current({ session: id, login }: OfSession): Session {
    const session = this.all.get(id)
    if (session?.login === login) return session
    throw new SpinneyError('link-replaced', 'This link has been replaced by a newer one.', 'Try again.')
  }

  private begin({ method, input }: Request, caller: Caller): KeptCall {
    const items: KeptCall['items'] = { count: 0, latest: [], next: new Signal() }
    const onItem = (item: unknown): void => {
      items.count++
      if (items.latest.push(item) > MAX_KEPT_ITEMS) items.latest.shift()
      items.next.emit(item)
    }
    const cancel = new AbortController()
    // As for any caller, an answered call's signal never aborts: work that it started may still listen to it.
    const running = new AbortController()
    const abort = (): void => running.abort()
    cancel.signal.addEventListener('abort', abort)
    const answer = this.dispatch(caller)(method, input, { signal: running.signal, onItem })
    const settled = (): void => cancel.signal.removeEventListener('abort', abort)
    answer.then(settled, settled)
    return { answer, cancel, items }
  }
}
