import { spawn, type IPty } from 'node-pty'
import type { Terminal, TerminalOutput } from '../shared/methods/terminals.ts'
import type { TerminalLaunch } from '../shared/terminal-host.ts'
import { windowsArguments } from '../shared/windows-words.ts'
import { splitUnfinished, withoutQueries } from './output-filter.ts'
import { Screen } from './screen.ts'
import { Viewers } from './viewers.ts'

const FIRST_SIZE = { cols: 120, rows: 32 }
/** The first output after a quiet spell goes at once, so typing is not delayed; the rest goes in batches. */
const BATCH_MS = 5
/** ConPTY delivers output after the exit. Elsewhere node-pty reads to the end before it reports one. */
const DRAIN_MS = process.platform === 'win32' ? 250 : 0
const QUIET_MS = 2000
/** What a resting program prints this soon after a resize is a redraw, and no sign of work. */
const REDRAW_MS = 750
const FOCUS_REPORTS = ['\x1b[I', '\x1b[O']
/** How often, at most, the host hears that an agent has drawn something. */
const DRAWN_EVERY_MS = 200
const MAX_TITLE_CHARS = 200
/** Bounds memory when a program prints faster than the emulator reads. */
const MAX_UNPARSED_CHARS = 1_000_000

/** One PTY, its emulator and its viewers. Viewers get output only once the emulator has it, so they always agree. */
export class Session {
  readonly terminal: Terminal
  readonly screen = new Screen(FIRST_SIZE.cols, FIRST_SIZE.rows)
  readonly viewers: Viewers
  readonly closed = Promise.withResolvers<void>()
  private readonly pty: IPty
  private readonly quietTimer: NodeJS.Timeout
  private pending = ''
  private batchTimer: NodeJS.Timeout | undefined
  private drawnTimer: NodeJS.Timeout | undefined
  private unparsed = 0
  /** It has printed and fallen quiet, and nothing was typed since. */
  private resting = false
  private redrawsUntil = 0
  private paused = false
  private running = true
  private disposed = false

  constructor(
    { argv: [file = '', ...args], cwd, env, ...identity }: TerminalLaunch,
    announce: (change: 'activity' | 'exited') => void,
  ) {
    const { emulator } = this.screen
    // node-pty takes an argument that starts and ends with a quote for one that is quoted already.
    const words = process.platform === 'win32' ? windowsArguments(args) : args
    // With Windows' own ConPTY, node-pty never lets go of the conhost.exe of a program that ends by itself.
    this.pty = spawn(file, words, { name: 'xterm-256color', cwd, env, useConptyDll: true, ...FIRST_SIZE })
    this.terminal = { ...identity, pid: this.pty.pid, exitCode: null, printing: false, title: '', bells: 0 }
    this.viewers = new Viewers(() => this.applyPressure())
    const setPrinting = (printing: boolean): void => {
      if (this.terminal.printing === printing || this.disposed) return
      this.terminal.printing = printing
      this.resting = !printing
      announce('activity')
    }
    this.quietTimer = setTimeout(() => setPrinting(false), QUIET_MS)
    emulator.onTitleChange((title) => {
      this.terminal.title = title.slice(0, MAX_TITLE_CHARS)
    })
    emulator.onBell(() => this.terminal.bells++)
    emulator.onWriteParsed(() => {
      if (identity.kind !== 'agent') return
      this.drawnTimer ??= setTimeout(() => {
        this.drawnTimer = undefined
        if (!this.disposed) announce('activity')
      }, DRAWN_EVERY_MS)
    })
    emulator.onData((answer) => this.running && this.pty.write(answer))
    this.pty.onData((data) => {
      this.pending += data
      this.quietTimer.refresh()
      if (!this.resting || performance.now() > this.redrawsUntil) setPrinting(true)
      if (!this.batchTimer) this.flush()
    })
    this.pty.onExit(({ exitCode, signal }) => {
      this.running = false
      setTimeout(() => {
        this.flush()
        if (this.disposed) return
        emulator.write('', () => {
          this.terminal.exitCode = signal ? 128 + signal : exitCode
          this.viewers.send({ type: 'exit', exitCode: this.terminal.exitCode })
          announce('exited')
        })
      }, DRAIN_MS)
    })
  }

  attach(
    send: (output: TerminalOutput) => void,
    { scrollback, skips = false }: { scrollback?: number; skips?: boolean } = {},
  ): () => void {
    const { emulator } = this.screen
    const screenFor = (viewerId: number): TerminalOutput => ({
      type: 'screen',
      viewerId,
      cols: emulator.cols,
      rows: emulator.rows,
      data: this.screen.serialize(scrollback),
      hasOlderLines: emulator.buffer.normal.baseY > (scrollback ?? Infinity),
    })
    const detach = this.viewers.add(send, screenFor, skips)
    if (this.terminal.exitCode !== null) send({ type: 'exit', exitCode: this.terminal.exitCode })
    return detach
  }

  write(data: string): void {
    if (FOCUS_REPORTS.includes(data)) this.redrawsUntil = performance.now() + REDRAW_MS
    else this.resting = false
    if (this.running) this.pty.write(data)
  }

  resize(cols: number, rows: number): void {
    this.redrawsUntil = performance.now() + REDRAW_MS
    if (this.running) this.pty.resize(cols, rows)
    this.screen.emulator.resize(cols, rows)
  }

  close(): void {
    this.disposed = true
    if (this.running) this.pty.kill()
    this.applyPressure()
    this.screen.emulator.dispose()
    this.closed.resolve()
  }

  private flush(): void {
    clearTimeout(this.batchTimer)
    this.batchTimer = undefined
    const { whole, rest } = splitUnfinished(this.pending)
    this.pending = rest
    if (whole === '' || this.disposed) return
    this.batchTimer = setTimeout(() => this.flush(), BATCH_MS)
    this.unparsed += whole.length
    this.applyPressure()
    this.screen.emulator.write(whole, () => {
      this.unparsed -= whole.length
      if (!this.viewers.isEmpty) this.viewers.send({ type: 'data', data: withoutQueries(whole) })
      this.applyPressure()
    })
  }

  private applyPressure(): void {
    const pause = !this.disposed && (this.unparsed > MAX_UNPARSED_CHARS || this.viewers.behind)
    if (pause === this.paused) return
    this.paused = pause
    if (pause) this.pty.pause()
    else this.pty.resume()
  }
}
