// A connection made of two files, for a process that may write to a folder but not connect to a socket. Each side
// appends to its own file and follows the other's. Removing one's own file hangs up.
import {
  closeSync,
  constants,
  fstatSync,
  futimesSync,
  openSync,
  readSync,
  rmSync,
  writeFileSync,
} from 'node:fs'
import { Duplex } from 'node:stream'
import { hasCode } from '../shared/errors.ts'

const LOOK_EVERY_MS = 20
const LOOKS_PER_TOUCH = 50
/** A side that was killed removes nothing. Counted in looks, since the machine may sleep. */
const LOOKS_UNTIL_GONE = 1500
const LOOKS_UNTIL_UNANSWERED = 500
const CHUNK_BYTES = 1024 * 1024
/** The other side may be a sandboxed process, whose links and pipes must lead this one nowhere. */
const PLAIN_FILES_ONLY = constants.O_RDONLY | (constants.O_NOFOLLOW ?? 0) | (constants.O_NONBLOCK ?? 0)

export class FileStream extends Duplex {
  private readonly paths: { own: string; other: string }
  private readonly own: number
  private other: number | undefined
  private readonly timer: NodeJS.Timeout
  private looks = 0
  private heard = { look: 0, mtimeMs: 0, bytes: 0 }

  /** Throws if its own file cannot be made anew. */
  constructor(paths: { own: string; other: string }) {
    super({ allowHalfOpen: false })
    this.paths = paths
    this.own = openSync(paths.own, 'ax', 0o600)
    this.timer = setInterval(() => {
      try {
        this.look()
      } catch (error) {
        this.destroy(error as Error)
      }
    }, LOOK_EVERY_MS)
  }

  override _read(): void {}

  override _write(chunk: Buffer, _encoding: string, done: (error?: Error) => void): void {
    try {
      writeFileSync(this.own, chunk)
    } catch (error) {
      return done(error as Error)
    }
    done()
  }

  override _destroy(error: Error | null, done: (error: Error | null) => void): void {
    clearInterval(this.timer)
    for (const file of [this.own, this.other]) if (file !== undefined) closeSync(file)
    try {
      // The other's too, in case it was killed. If it lives, it has its file open still.
      for (const path of [this.paths.own, this.paths.other]) rmSync(path, { force: true })
    } catch {
      // Then the other side notices the silence.
    }
    done(error)
  }

  private look(): void {
    if (++this.looks % LOOKS_PER_TOUCH === 0) futimesSync(this.own, new Date(), new Date())
    this.other ??= this.openOther()
    if (this.other === undefined) return void (this.looks > LOOKS_UNTIL_UNANSWERED && this.destroy())
    const stats = fstatSync(this.other)
    if (!stats.isFile()) return void this.destroy()
    const { mtimeMs, size, nlink } = stats
    if (mtimeMs !== this.heard.mtimeMs) this.heard = { ...this.heard, look: this.looks, mtimeMs }
    if (size > this.heard.bytes) {
      const chunk = Buffer.allocUnsafe(Math.min(size - this.heard.bytes, CHUNK_BYTES))
      const length = readSync(this.other, chunk, 0, chunk.length, this.heard.bytes)
      this.heard.bytes += length
      this.push(chunk.subarray(0, length))
    } else if (nlink === 0 || this.looks - this.heard.look > LOOKS_UNTIL_GONE) this.destroy()
  }

  private openOther(): number | undefined {
    try {
      return openSync(this.paths.other, PLAIN_FILES_ONLY)
    } catch (error) {
      if (hasCode(error, 'ENOENT')) return undefined
      throw error
    }
  }
}
