import { SpinneyError } from '../../../shared/errors.ts'
import type { Terminal } from '../../../shared/methods/terminals.ts'
import { onceWritable } from '../../platform/store/index.ts'
import { KeyedQueue } from '../../platform/system/index.ts'
import type { Attachments } from './attachments.ts'
import { ConversationMonitor } from './conversation-monitor.ts'
import type { Exit } from './exits.ts'
import type { Launcher } from './launcher.ts'
import { restingStatus, type Monitor, type MonitorDeps, type Status } from './monitor.ts'
import { OutputMonitor } from './output-monitor.ts'
import type { Programs } from './programs.ts'
import type { AgentRow } from './rows.ts'

type Deps = MonitorDeps & { programs: Programs; launcher: Launcher; attachments: Attachments }

/** The agents' programs: starting, following and ending them. One agent's starts and stops never overlap. */
export class Runs {
  private readonly deps: Deps
  private readonly monitors = new Map<string, Monitor>()
  private readonly launching = new Set<string>()
  private readonly inOrder = new KeyedQueue()

  constructor(deps: Deps) {
    this.deps = deps
    deps.terminals.beforeKeys.push(async (id, keys) => {
      const row = deps.rows.all().find(({ terminalId }) => terminalId === id)
      if (!row) return
      deps.attachments.keepFor(row.id, keys)
      await this.monitors
        .get(row.id)
        ?.beforeKeys(keys)
        .catch((error: unknown) => deps.log('Following an agent', error))
    })
    deps.terminals.changes.on(({ type, terminal }) => {
      const row = deps.rows.all().find(({ terminalId }) => terminalId === terminal.id)
      if (!row || deps.background.signal.aborted) return
      if (type === 'started') this.follow(row, terminal, false)
      else if (type === 'activity') this.onActivity(row, terminal)
      else {
        const exit = { code: terminal.exitCode, onPurpose: deps.terminals.wasEnded(terminal.id) }
        const settle = async (): Promise<void> => {
          if (terminal.id === row.terminalId) await this.afterExit(row, exit)
        }
        deps.background.run('Closing an agent', this.inOrder.run(row.id, settle))
      }
    })
  }

  /** Picks up what outlived the last host, and settles what did not. */
  async recover(): Promise<void> {
    const { rows, terminals } = this.deps
    for (const row of rows.all().filter(({ closed }) => !closed)) {
      const terminal = terminals.find(row.terminalId)
      if (terminal) rows.update(row, { queuedTask: null })
      if (row.queuedTask !== null) continue
      const monitor = this.follow(row, terminal, true)
      if (terminal?.exitCode !== null)
        await this.afterExit(row, { code: terminal?.exitCode ?? null, onPurpose: false })
      else if (monitor instanceof ConversationMonitor) await monitor.look().catch(() => {})
    }
  }

  monitorOf({ id }: Pick<AgentRow, 'id'>): Monitor | undefined {
    return this.monitors.get(id)
  }

  status(row: AgentRow): Status {
    const monitor = this.monitors.get(row.id)
    // It may also wait in a tool of Spinney's, which its screen does not show.
    const asked = monitor && this.deps.inbox.askedBy(row.id)
    if (monitor) return asked ? { state: 'needs-you', detail: asked.title } : monitor.status()
    if (this.launching.has(row.id) || row.queuedTask !== null) return { state: 'starting', detail: '' }
    if (row.died || row.limit) return restingStatus(row)
    if (row.asleep) return { state: 'exited', detail: '' }
    const exitCode = this.deps.terminals.find(row.terminalId)?.exitCode
    // Its launch failed, or it is a lane's command, whose exit is the end of a turn.
    const oneTurn = row.inLane && !this.deps.programs.adapterOf(row.name).protocol
    if ((oneTurn || row.terminalId === null) && row.turn === 'failed')
      return { state: 'failed', detail: row.message }
    if (oneTurn && row.turn === 'finished') return { state: 'done', detail: '' }
    return { state: 'exited', detail: exitCode ? `Exit code ${exitCode}` : '' }
  }

  /** Does nothing if it runs already. */
  launch(row: AgentRow, task: string): Promise<void> {
    const { rows, turns, launcher, terminals } = this.deps
    return this.inOrder.run(row.id, async () => {
      if (row.closed) throw new SpinneyError('agent-not-found', 'That agent is closed.', 'Start a new one.')
      if (this.monitors.has(row.id)) return
      this.launching.add(row.id)
      rows.changed.emit(row)
      try {
        // First, so that after a crash its last exit is not taken for this run's.
        const previous = row.terminalId
        if (previous) await terminals.close(previous)
        rows.update(row, { terminalId: null })
        this.deps.attachments.keepFor(row.id, task)
        if (task) await turns.expect(row)
        await launcher.launch(row, task)
        turns.revive(row)
      } catch (error) {
        if (error instanceof SpinneyError) turns.end(row, 'failed', `${error.message} ${error.hint}`)
        throw error
      } finally {
        this.launching.delete(row.id)
        if (!this.deps.background.signal.aborted) rows.update(row, { queuedTask: null })
        rows.changed.emit(row)
      }
    })
  }

  /** Ends its program and all that it started, and drops its terminal. */
  stop(row: AgentRow): Promise<void> {
    return this.inOrder.run(row.id, async () => {
      if (row.terminalId) await this.deps.terminals.close(row.terminalId)
      await this.afterExit(row, { code: null, onPurpose: true })
    })
  }

  dispose(): void {
    for (const monitor of this.monitors.values()) monitor.dispose()
  }

  private follow(row: AgentRow, terminal: Terminal | undefined, adopted: boolean): Monitor {
    const { protocol } = this.deps.programs.adapterOf(row.name)
    const monitor = protocol
      ? new ConversationMonitor(this.deps, row, protocol, adopted)
      : new OutputMonitor(this.deps, row, terminal?.exitCode === null ? terminal : undefined)
    this.monitors.set(row.id, monitor)
    return monitor
  }

  private onActivity(row: AgentRow, { id }: Terminal): void {
    const { terminals, background, log } = this.deps
    const tell = (): void => {
      const terminal = terminals.find(id)
      if (terminal?.exitCode === null) this.monitors.get(row.id)?.onActivity(terminal)
    }
    onceWritable(tell, background.signal).catch((error: unknown) => log('Following an agent', error))
  }

  private async afterExit(row: AgentRow, exit: Exit): Promise<void> {
    const monitor = this.monitors.get(row.id)
    monitor?.dispose()
    try {
      await onceWritable(() => monitor?.onExit(exit), this.deps.background.signal)
    } finally {
      this.monitors.delete(row.id)
      this.deps.launcher.tidy(row)
      this.deps.rows.changed.emit(row)
    }
  }
}
