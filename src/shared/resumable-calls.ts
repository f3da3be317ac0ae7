// Calls to one host, across breaks in the link. Each has a number, by which the host there makes it at most once.
// So after a break every unanswered call is simply put again, and gets the answer that it has or will have.
import { abortable } from './abortable.ts'
import type { Call } from './contract.ts'
import { cancelled, hasCode, SpinneyError } from './errors.ts'
import type { Machine } from './methods/machines.ts'
import type { CallOptions, RawCall } from './peer.ts'
import { SHORT_BREAK_MS } from './remote.ts'
import type { Signal } from './signal.ts'

/** A line on which the session is open. */
export interface CallLine {
  of: { session: string; login: number }
  rawCall: RawCall
  call: Call
  isDead: () => boolean
}

export interface Opening<Line extends CallLine = CallLine> {
  line: Line
  /** The host there has the session's earlier calls. It has not if it was restarted. */
  resumed: boolean
  afterShortBreak: boolean
}

/** What keeps a line up: an ssh login, or a browser's socket. */
export interface Carrier {
  /** For a sentence: what is at the other end, and its host. */
  names: { machine: string; host: string }
  status: Pick<Machine, 'state' | 'failure'>
  line: CallLine | null
  /** When the last line was last heard. Null before the first. */
  lostAt: number | null
  opened: Pick<Signal<Opening>, 'on'>
  /** Time to speak, so that the other end knows that the link lives. */
  beat: Pick<Signal<CallLine>, 'on'>
  changed: Pick<Signal<void>, 'on'>
  /** Aborts when no line will come any more. */
  ended: AbortSignal
  /** For one that connects only while it is wanted. Returns how to stop wanting it. */
  want?: () => () => void
}

export function isInShortBreak({ lostAt }: Pick<Carrier, 'lostAt'>): boolean {
  return lostAt !== null && Date.now() - lostAt < SHORT_BREAK_MS
}

/** Waits for as long as it takes. */
export function nextLine<Line extends CallLine>(
  {
    line,
    opened,
    ended,
  }: { line: Line | null; opened: Pick<Signal<Opening<Line>>, 'on'>; ended: AbortSignal },
  signal: AbortSignal,
): Promise<Line> {
  if (line && !line.isDead()) return Promise.resolve(line)
  const opening = Promise.withResolvers<Line>()
  const stop = opened.on((next) => opening.resolve(next.line))
  return abortable(opening.promise, AbortSignal.any([signal, ended])).finally(stop)
}

interface Pending {
  method: string
  input: unknown
  onItem: (item: unknown) => void
  /** How many items have come. */
  seen: number
  /** It may have arrived. */
  sent: boolean
  answer: PromiseWithResolvers<unknown>
}

const NEVER = new AbortController().signal

export class ResumableCalls {
  private readonly connection: Carrier
  private readonly pending = new Map<number, Pending>()
  private last = 0
  private breakEnd: ReturnType<typeof setTimeout> | undefined

  constructor(connection: Carrier) {
    this.connection = connection
    connection.opened.on((opening) => this.resume(opening))
    connection.beat.on((line) => this.beat(line))
    connection.changed.on(() => this.refuseUnsent())
  }

  /** Nothing is awaited before it is sent, so that calls arrive in the order in which they came. */
  async call(
    method: string,
    input: unknown,
    { signal = NEVER, onItem = () => {} }: CallOptions = {},
  ): Promise<unknown> {
    const { connection } = this
    if (signal.aborted) throw cancelled()
    const number = ++this.last
    const call: Pending = { method, input, onItem, seen: 0, sent: false, answer: Promise.withResolvers() }
    this.pending.set(number, call)
    const release = connection.want?.()
    if (connection.line && !connection.line.isDead()) this.send(connection.line, number, call, false)
    else this.refuseUnsent()
    const end = (): void => call.answer.reject(connection.ended.reason)
    connection.ended.addEventListener('abort', end)
    try {
      return await abortable(call.answer.promise, signal)
    } finally {
      connection.ended.removeEventListener('abort', end)
      this.pending.delete(number)
      release?.()
      if (signal.aborted && connection.line) this.beat(connection.line)
    }
  }

  readonly typed = this.call.bind(this) as Call

  /** It is made afresh on each line. */
  async subscribe(
    method: string,
    input: unknown,
    { signal = NEVER, onItem }: CallOptions = {},
  ): Promise<unknown> {
    const release = this.connection.want?.()
    try {
      for (;;) {
        const line = await nextLine(this.connection, signal)
        try {
          return await line.rawCall(method, input, { signal, onItem })
        } catch (error) {
          if (!line.isDead()) throw error
        }
      }
    } finally {
      release?.()
    }
  }

  private send(line: CallLine, number: number, call: Pending, onlyIfBegun: boolean): void {
    const { method, input, seen } = call
    const onItem = (item: unknown): void => {
      call.seen++
      call.onItem(item)
    }
    call.sent = true
    line
      .rawCall('link.call', { ...line.of, number, method, input, seen, onlyIfBegun }, { onItem })
      .then(call.answer.resolve, (error: unknown) => {
        if (hasCode(error, 'not-begun')) call.answer.reject(this.notDone())
        else if (!line.isDead()) call.answer.reject(error)
      })
  }

  private resume({ line, resumed, afterShortBreak }: Opening): void {
    const isFirstLine = this.connection.lostAt === null
    for (const [number, call] of this.pending) {
      if (call.sent && !resumed) call.answer.reject(this.unknownOutcome())
      else this.send(line, number, call, !afterShortBreak && !isFirstLine)
    }
  }

  private beat(line: CallLine): void {
    line.call('link.beat', { ...line.of, last: this.last, awaited: [...this.pending.keys()] }).catch(() => {})
  }

  /** A call waits out a first login or a short break. */
  private refuseUnsent(): void {
    const { status, lostAt, line } = this.connection
    const unsent = [...this.pending.values()].filter(({ sent }) => !sent)
    if (line || unsent.length === 0 || (lostAt === null && status.state === 'connecting')) return
    if (lostAt !== null && isInShortBreak(this.connection) && status.state !== 'blocked') {
      clearTimeout(this.breakEnd)
      this.breakEnd = setTimeout(() => this.refuseUnsent(), lostAt + SHORT_BREAK_MS - Date.now() + 1)
    } else for (const { answer } of unsent) answer.reject(this.notDone())
  }

  private notDone(): SpinneyError {
    const { names, status } = this.connection
    return new SpinneyError(
      'machine-offline',
      `${names.machine} was out of reach, so that was not done.`,
      status.failure?.hint ?? 'Try again once it is connected.',
    )
  }

  private unknownOutcome(): SpinneyError {
    return new SpinneyError(
      'host-lost',
      `${this.connection.names.host} ended before it answered, so that may or may not have been done.`,
      'Look before you try again.',
    )
  }
}
