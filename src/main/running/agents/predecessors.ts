import { messageOf } from '../../../shared/errors.ts'
import { endOf } from '../../../shared/quoting.ts'
import type { Exchange } from './adapters/protocol.ts'
import type { Agents } from './agents.ts'
import type { MonitorDeps } from './monitor.ts'
import type { Programs } from './programs.ts'
import { Transcript } from './transcript.ts'

const TERMINAL_LINES = 120

/** What is left of an agent for the one that takes over. */
export interface Legacy {
  task: string
  exchanges: Exchange[]
  /** The end of its terminal, where there is no transcript to read. */
  output: string
}

/** An agent whose work goes to another. */
export class Predecessors {
  private readonly deps: MonitorDeps & { agents: Agents; programs: Programs }

  constructor(deps: MonitorDeps & { agents: Agents; programs: Programs }) {
    this.deps = deps
  }

  /** Ends its program, and leaves its card open. */
  async retire(id: string): Promise<Legacy> {
    const { rows, agents, programs, terminals, log } = this.deps
    const row = rows.get(id)
    const shown = row.terminalId
      ? await terminals.call('text', { id: row.terminalId, lines: TERMINAL_LINES }).catch(() => '')
      : ''
    await agents.halt(id)
    const transcript = new Transcript(programs.adapterOf(row.name).protocol?.transcript, () => {})
    const exchanges = row.transcript
      ? await transcript.exchanges(row.transcript).catch((error: unknown) => {
          log('Reading a conversation', error)
          return []
        })
      : []
    const output = exchanges.length > 0 ? '' : endOf(shown, TERMINAL_LINES).trim() || row.message
    return { task: row.task ?? '', exchanges, output }
  }

  /** It was stopped for nothing, so the user is offered to resume it. */
  leftWithoutSuccessor(id: string, error: unknown): void {
    const row = this.deps.rows.find(id)
    if (row?.turn !== 'interrupted' || row.closed) return
    const message = `It was stopped for a hand-over, which failed. ${messageOf(error)}`
    this.deps.turns.failAfterAll(row, message, { died: true })
  }
}
