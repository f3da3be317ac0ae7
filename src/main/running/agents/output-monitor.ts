import type { Terminal } from '../../../shared/methods/terminals.ts'
import { restingStatus, type Monitor, type MonitorDeps, type Status, type Summons } from './monitor.ts'
import type { AgentRow } from './rows.ts'
import { isInTurn } from './turns.ts'

const SPINNER = /^[\u2800-\u28ff◐◑◒◓]/
const ASKING = /action required|(waiting for|needs) (input|approval|you)|✋/i
/** Shorter bursts of output are an echo of typing, or a redraw. */
const REAL_WORK_MS = 5000

type Signs = Pick<Terminal, 'title' | 'bells' | 'printing'>
const SILENT: Signs = { title: '', bells: 0, printing: false }

/** For a program with no adapter: its state comes from its title, its bell, its output and its exit. */
export class OutputMonitor implements Monitor {
  private readonly deps: MonitorDeps
  private readonly row: AgentRow
  private terminal: Signs
  private rang = false
  private longWork: NodeJS.Timeout | undefined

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

  onActivity(terminal: Signs): void {
    const { row, deps } = this
    if (terminal.bells > this.terminal.bells) this.rang = true
    else if (terminal.printing && !this.terminal.printing) this.rang = false
    this.terminal = terminal
    if (this.active) {
      if (row.turn === 'expected') void deps.turns.begin(row)
      this.longWork ??= setTimeout(() => void deps.turns.begin(row), REAL_WORK_MS)
    } else {
      this.dispose()
      // In a lane, the turn lasts until the program exits.
      if (row.turn === 'open' && !row.inLane && !this.summons()) deps.turns.end(row, 'finished')
    }
    deps.rows.changed.emit(row)
  }

  async onExit(exitCode: number | null): Promise<void> {
    if (exitCode === null) return this.deps.turns.end(this.row, 'interrupted')
    this.deps.turns.end(
      this.row,
      exitCode === 0 ? 'finished' : 'failed',
      exitCode ? `Exit code ${exitCode}` : '',
    )
  }

  dispose(): void {
    clearTimeout(this.longWork)
    this.longWork = undefined
  }

  private get active(): boolean {
    return this.terminal.printing || SPINNER.test(this.terminal.title)
  }
}
