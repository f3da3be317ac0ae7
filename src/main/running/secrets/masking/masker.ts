// Hides values in a stream. What comes out depends only on the bytes that went in, never on how they were
// split or timed: a possible beginning of a value is held back until it is known not to be one.
// White space counts for nothing, which covers wrapped lines, spaced hex and a terminal's CRLF.
import { Transform } from 'node:stream'
import { Automaton } from './automaton.ts'
import { encodingsOf } from './encodings.ts'

/** Values by name. */
export type Values = Record<string, string>

const [LINE_FEED, RETURN, ESCAPE, BRACKET] = [10, 13, 27, 91]
/** Bounds what is held back: two parts further apart than this are not one value. */
const LONGEST_GAP = 4096
/** A line may end in this much of a beginning and still be shown, or logs would lose their last letters. */
const HARMLESS_BEGINNING = 3
/** A line that ends in this many such characters may be wrapped base64 or hex, and gets no such grace. */
const ENCODED_RUN = 16
/** A stream that ends this far into a value was cut off inside it. */
const TELLING_BEGINNING = 8

const isBlank = (byte: number): boolean => byte === 32 || (byte >= 9 && byte <= 13)
const ENCODING = Uint8Array.from({ length: 256 }, (_, byte) =>
  Number(/[\w+/-]/.test(String.fromCharCode(byte))),
)

interface Span {
  start: number
  end: number
  name: string
}

/** One way of reading the stream, and where each byte of its current partial match stood. */
class Reading {
  state = 0
  private count = 0
  private readonly automaton: Automaton
  private readonly positions: Float64Array

  constructor(automaton: Automaton) {
    this.automaton = automaton
    this.positions = new Float64Array(automaton.depth.at(-1)! + 1)
  }

  get undecided(): number {
    return this.automaton.undecided[this.state]!
  }

  /** Returns the length of the value that ends with this byte, or 0. */
  read(byte: number, position: number): number {
    this.state = this.automaton.next(this.state, byte)
    if (this.state === 0) return 0
    this.positions[this.count++ % this.positions.length] = position
    return this.automaton.matched[this.state]!
  }

  skip(position: number): void {
    if (this.state !== 0 && position - this.startOf(1) > LONGEST_GAP) this.state = 0
  }

  /** Where the last `length` bytes that were read began. */
  startOf(length: number): number {
    return length === 0 ? Infinity : this.positions[(this.count - length) % this.positions.length]!
  }
}

export class Masker {
  private readonly automaton: Automaton
  /** Two readings, since a value may have colour codes inside it, or itself be inside an escape code. */
  private readonly whole: Reading
  private readonly visible: Reading
  private escape: 'none' | 'begun' | 'short' | 'long' = 'none'
  private encodedRun = 0
  private held: Buffer = Buffer.alloc(0)
  private heldFrom = 0
  private releasedTo = 0
  private spans: Span[] = []

  constructor(automaton: Automaton) {
    this.automaton = automaton
    this.whole = new Reading(automaton)
    this.visible = new Reading(automaton)
  }

  write(chunk: Buffer): Buffer {
    const { whole, visible } = this
    const offset = this.heldFrom + this.held.length
    for (let index = 0; index < chunk.length; index++) {
      const byte = chunk[index]!
      const position = offset + index
      if (isBlank(byte)) {
        whole.skip(position)
        visible.skip(position)
        const harmless = Math.max(whole.undecided, visible.undecided) <= HARMLESS_BEGINNING
        if (byte === LINE_FEED && harmless && this.encodedRun < ENCODED_RUN) this.releasedTo = position + 1
      } else {
        this.hide(whole, whole.read(byte, position), position + 1)
        if (this.isInEscape(byte)) visible.skip(position)
        else this.hide(visible, visible.read(byte, position), position + 1)
      }
      if (byte !== RETURN) this.encodedRun = ENCODING[byte] ? this.encodedRun + 1 : 0
    }
    this.held = this.held.length === 0 ? chunk : Buffer.concat([this.held, chunk])
    const undecided = Math.min(whole.startOf(whole.undecided), visible.startOf(visible.undecided))
    return this.release(Math.min(offset + chunk.length, Math.max(undecided, this.releasedTo)))
  }

  end(): Buffer {
    for (const reading of [this.whole, this.visible])
      if (reading.undecided >= TELLING_BEGINNING)
        this.hide(reading, reading.undecided, reading.startOf(1) + 1)
    return this.release(this.heldFrom + this.held.length)
  }

  private isInEscape(byte: number): boolean {
    if (byte === ESCAPE) this.escape = 'begun'
    else if (this.escape === 'none') return false
    else if (this.escape === 'begun' && byte === BRACKET) this.escape = 'long'
    else if (this.escape !== 'long') this.escape = byte < 0x30 ? 'short' : 'none'
    else if (byte >= 0x40) this.escape = 'none'
    return true
  }

  /** Overlapping values become one span, named after the one that begins first. */
  private hide(reading: Reading, length: number, end: number): void {
    if (length === 0) return
    const start = Math.max(reading.startOf(length), this.releasedTo)
    const span = { start, end, name: this.automaton.label[reading.state]! }
    for (let last = this.spans.at(-1); last && last.end > span.start; last = this.spans.at(-1)) {
      this.spans.pop()
      if (last.start < span.start) Object.assign(span, { start: last.start, name: last.name })
      span.end = Math.max(span.end, last.end)
    }
    if (span.end > span.start) this.spans.push(span)
  }

  private release(upTo: number): Buffer {
    const parts: Buffer[] = []
    let position = this.heldFrom
    const show = (end: number): number =>
      parts.push(this.held.subarray(position - this.heldFrom, end - this.heldFrom))
    for (const { start, end, name } of this.spans) {
      if (start >= upTo) break
      if (start >= position) {
        show(start)
        parts.push(Buffer.from(`[secret:${name}]`))
      }
      position = end
    }
    if (position < upTo) show(upTo)
    this.spans = this.spans.filter(({ end }) => end > upTo)
    this.held = this.held.subarray(upTo - this.heldFrom)
    this.heldFrom = upTo
    return Buffer.concat(parts)
  }
}

/** A set of values, prepared once for any number of texts and streams. */
export class Mask {
  private readonly automaton: Automaton

  constructor(values: Values) {
    this.automaton = new Automaton(
      Object.entries(values).flatMap(([label, value]) =>
        encodingsOf(value).map((bytes) => ({ label, bytes: bytes.filter((byte) => !isBlank(byte)) })),
      ),
    )
  }

  masker(): Masker {
    return new Masker(this.automaton)
  }

  text(text: string, encoding: BufferEncoding = 'utf8'): string {
    const masker = this.masker()
    return Buffer.concat([masker.write(Buffer.from(text, encoding)), masker.end()]).toString(encoding)
  }

  stream(): Transform {
    const masker = this.masker()
    return new Transform({
      transform: (chunk: Buffer, _encoding, done) => done(null, masker.write(chunk)),
      flush: (done) => done(null, masker.end()),
    })
  }
}
