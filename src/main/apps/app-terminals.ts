// An app is a terminal, so it outlives the host. All that is known of it is read from the terminal list.
import { setTimeout as delay } from 'node:timers/promises'
import type { AppStatus } from '../../shared/methods/apps.ts'
import type { Terminal } from '../../shared/methods/terminals.ts'
import type { Foundations } from '../system/foundations.ts'
import { newId } from '../system/ids.ts'
import { isListening } from './listening.ts'

const FIRST_POLL_MS = 50
/** An app that has no server is polled for as long as it runs. */
const SLOWEST_POLL_MS = 2000

/** The id carries the port, which the setup may no longer tell once it has been edited. */
export const appTerminalId = (port: number): string => `${newId()}-${port}`
export const portOf = (terminal: Terminal): number => Number(terminal.id.split('-')[1])

type Dependencies = Pick<Foundations, 'terminals' | 'events' | 'background'>

export class AppTerminals {
  private readonly deps: Dependencies
  private readonly watches = new Map<string, Promise<void>>()
  private readonly listening = new Set<string>()

  constructor(deps: Dependencies) {
    this.deps = deps
    deps.terminals.changes.on(({ type, terminal }) => {
      if (terminal.kind !== 'app') return
      if (type !== 'started') {
        this.watches.delete(terminal.id)
        this.listening.delete(terminal.id)
      }
      deps.events.changed('apps', { worktreeId: terminal.worktreeId })
    })
  }

  list(worktreeId?: string): Terminal[] {
    return this.deps.terminals.list(worktreeId).filter(({ kind }) => kind === 'app')
  }

  find(worktreeId: string, name: string): Terminal | undefined {
    return this.list(worktreeId).find((terminal) => terminal.name === name)
  }

  async stateOf(terminal: Terminal | undefined): Promise<AppStatus['state']> {
    if (!terminal) return 'stopped'
    if (terminal.exitCode !== null) return 'exited'
    if (this.listening.has(terminal.id) || (await isListening(portOf(terminal)))) return 'listening'
    void this.settled(terminal)
    return 'starting'
  }

  /** Resolves once the app listens or has ended. */
  settled(terminal: Terminal): Promise<void> {
    const watch = this.watches.get(terminal.id) ?? this.watch(terminal)
    this.watches.set(terminal.id, watch)
    return watch
  }

  private async watch(terminal: Terminal): Promise<void> {
    const { terminals, events, background } = this.deps
    const runs = (): boolean => terminals.find(terminal.id)?.exitCode === null && !background.signal.aborted
    for (let pause = FIRST_POLL_MS; runs(); pause = Math.min(SLOWEST_POLL_MS, pause * 1.05)) {
      if (await isListening(portOf(terminal))) {
        this.listening.add(terminal.id)
        return events.changed('apps', { worktreeId: terminal.worktreeId })
      }
      await delay(pause, undefined, { ref: false })
    }
  }
}
