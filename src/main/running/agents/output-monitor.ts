import type { Terminal } from '../../../shared/methods/terminals.ts'
import { endOf, fenced } from '../../../shared/quoting.ts'
import { describeDeath, wasKilled, type Exit } from './exits.ts'
import { isShortAnswer, looksLikeQuestion, TypedLine } from './keys.ts'
import { restingStatus, type Monitor, type MonitorDeps, type Status, type Summons } from './monitor.ts'
import type { AgentRow } from './rows.ts'
import { isInTurn, type Outcome } from './turns.ts'

const SPINNER = /^[\u2800-\u28ff◐◑◒◓]/
const ASKING = /action required|(waiting for|needs) (input|approval|you)|✋/i
/** With no message sent, a shorter burst of output is no news. */
const REAL_WORK_MS = 5000
/** Output that starts this soon after a key is its echo. */
const ECHO_MS = 1000
/** A program that prints nothing for this long after an Enter counts as done. */
const FIRST_OUTPUT_MS = 5000
/** A program may think in silence, so what it prints unasked within this time belongs to its last turn. */
const LONGEST_SILENCE_MS = 10 * 60_000
const LAST_LINES = 12
/** The screen may end in many empty lines. */
const LINES_READ = 200

type Signs = Pick<Terminal, 'title' | 'bells' | 'printing'>
const SILENT: Signs = { title: '', bells: 0, printing: false }

/** For a program with no adapter: its state comes from what it is sent, its title, its bell, its output and its exit. */
export class OutputMonitor implements Monitor {
  private readonly deps: MonitorDeps
  private readonly row: AgentRow
  private terminal: Signs
  private rang = false
  private readonly line = new TypedLine()
  private typedAt = 0
  /** When a turn of this run last fell quiet. */
  private quietAt: number | null = null
  /** What it is printing now is no echo. */
  private printsUnasked = false
  private longWork: NodeJS.Timeout | undefined
  private noOutput: NodeJS.Timeout | undefined
  private disposed = false

  constructor(deps: MonitorDeps, row: AgentRow, terminal: Signs = SILENT) {
    this.deps = deps
    this.row = row
    this.terminal = terminal
    if (terminal !== SILENT) this.onActivity(terminal)
  }

  status(): Status {
    const summons = this.summons()
    if (summons) return { state: 'needs-you', detail: summons.title }
    const working = this.active || isInTurn(this.row)
    return working ? { state: 'working', detail: '' } : restingStatus(this.row)
  }

  summons(): Summons | null {
    const { title } = this.terminal
    if (!ASKING.test(title) && (!this.rang || this.active)) return null
    return { kind: 'terminal', title: ASKING.test(title) ? title : 'Rang the bell', detail: '', choices: [] }
  }

  async beforeKeys(keys: string): Promise<void> {
    const { row, deps } = this
    const entered = this.line.add(keys)
    // In a lane, the turn lasts until the program exits.
    if (row.inLane) return
    if (entered === null) return this.expectEcho()
    const isAnswer = await this.answersPrompt(entered)
    if (!isAnswer && entered === '') return this.expectEcho()
    if (!isAnswer && !this.disposed) await deps.turns.beginNext(row)
    if (this.disposed) return
    // Also after a message, since it may have fallen quiet while the Enter waited.
    await deps.turns.reopen(row)
    this.typedAt = 0
    this.rang = false
    clearTimeout(this.noOutput)
    this.noOutput = setTimeout(() => this.onActivity(this.terminal), FIRST_OUTPUT_MS)
  }

  onActivity(terminal: Signs): void {
    const wasActive = this.active
    if (terminal.bells > this.terminal.bells) this.rang = true
    else if (terminal.printing && !this.terminal.printing) this.rang = false
    this.terminal = terminal
    if (this.active && !wasActive) this.printsUnasked = Date.now() - this.typedAt > ECHO_MS
    if (this.active) this.onOutput()
    else this.onQuiet()
    this.deps.rows.changed.emit(this.row)
  }

  async onExit(exit: Exit): Promise<void> {
    const { row, deps } = this
    this.extendIfItWentOn()
    if (exit.onPurpose) return deps.turns.end(row, 'interrupted')
    if (wasKilled(exit)) return deps.turns.end(row, 'failed', describeDeath(exit), { died: true })
    if (exit.code === 0) await this.end('finished')
    else await this.end('failed', `Exit code ${exit.code}`)
  }

  dispose(): void {
    this.disposed = true
    this.stopTimers()
  }

  private stopTimers(): void {
    clearTimeout(this.longWork)
    clearTimeout(this.noOutput)
    this.longWork = undefined
  }

  private onOutput(): void {
    const { row, deps } = this
    if (row.turn === 'expected') void deps.turns.begin(row)
    this.longWork ??= setTimeout(
      () => void (this.mayGoOn ? deps.turns.reopen(row) : deps.turns.begin(row)),
      REAL_WORK_MS,
    )
  }

  private onQuiet(): void {
    const { row } = this
    this.stopTimers()
    this.extendIfItWentOn()
    if (row.turn !== 'open' || row.inLane || this.summons()) return
    void this.end('finished')
    this.quietAt = Date.now()
  }

  /** The end of its output stands in for its last message. */
  private end(outcome: Outcome, message = ''): Promise<void> {
    const { row, deps } = this
    if (!isInTurn(row)) return Promise.resolve()
    deps.turns.end(row, outcome, message)
    const { turns, terminalId: id } = row
    return deps.terminals
      .call('text', { id: id ?? '', lines: LINES_READ })
      .then((text) => {
        const last = endOf(text, LAST_LINES).trim()
        if (last && turns === row.turns) deps.turns.addMessage(row, fenced(last))
      })
      .catch(() => {})
  }

  private extendIfItWentOn(): void {
    if (this.printsUnasked && this.mayGoOn && !isInTurn(this.row)) void this.deps.turns.extend(this.row)
    this.printsUnasked = false
  }

  /** Typing a long message keeps the terminal printing, which is no work of the agent's. */
  private expectEcho(): void {
    this.typedAt = Date.now()
    this.longWork?.refresh()
  }

  private async answersPrompt(entered: string): Promise<boolean> {
    const { row, deps } = this
    if (!isInTurn(row) && this.quietAt === null) return false
    if (ASKING.test(this.terminal.title)) return true
    if (!isShortAnswer(entered) || !row.terminalId) return false
    if (isInTurn(row)) return true
    return looksLikeQuestion((await deps.terminals.call('glance', { id: row.terminalId })).beforeCursor)
  }

  private get mayGoOn(): boolean {
    return this.quietAt !== null && Date.now() - this.quietAt < LONGEST_SILENCE_MS
  }

  private get active(): boolean {
    return this.terminal.printing || SPINNER.test(this.terminal.title)
  }
}
