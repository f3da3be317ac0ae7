import type { Output } from '../../../shared/contract.ts'
import { endOf, fitted } from '../../../shared/quoting.ts'
import type { Foundations } from '../../platform/foundations.ts'
import { KeyedQueue } from '../../platform/system/index.ts'
import type { Exchange } from './adapters/protocol.ts'
import type { Programs } from './programs.ts'
import type { AgentRow, AgentRows } from './rows.ts'
import { Transcript } from './transcript.ts'

const MOST = { exchanges: 60, bytesEach: 20_000, terminalLines: 120, transcriptsKept: 8 }

type Deps = Pick<Foundations, 'terminals'> & { rows: AgentRows; programs: Programs }
type Said = Pick<Output<'agents.conversation'>, 'exchanges' | 'leftOut'>

/** An agent's conversation as text, for a screen that is too small for its terminal. */
export class Conversations {
  private readonly deps: Deps
  private readonly reading = new KeyedQueue()
  /** A transcript is long and only grows, so the last few that were asked for are read on from where they ended. */
  private readonly known = new Map<string, Said & { transcript: Transcript }>()

  constructor(deps: Deps) {
    this.deps = deps
  }

  async of(agentId: string): Promise<Output<'agents.conversation'>> {
    const { rows, programs, terminals } = this.deps
    const row = rows.get(agentId)
    const path = row.transcript
    const said = path ? await this.reading.run(path, () => this.readOn(row, path)) : undefined
    const waiting = row.outbox?.map(({ text }) => text) ?? []
    if (said?.exchanges.length) return { ...said, waiting, output: '' }

    const shown = row.terminalId
      ? await terminals.call('text', { id: row.terminalId, lines: MOST.terminalLines }).catch(() => '')
      : ''
    // With no adapter, its last message is only the end of that same output.
    const hasOwnWords = programs.adapterOf(row.name).protocol || !shown
    const exchanges: Exchange[] = [
      { by: 'user', text: row.task ?? '' },
      { by: 'agent', text: hasOwnWords ? row.message : '' },
    ]
    return {
      exchanges: exchanges.filter(({ text }) => text),
      waiting,
      leftOut: 0,
      output: endOf(shown, MOST.terminalLines).replace(/\n{3,}/g, '\n\n'),
    }
  }

  private async readOn(row: AgentRow, path: string): Promise<Said> {
    const format = this.deps.programs.adapterOf(row.name).protocol?.transcript
    const before = this.known.get(path) ?? {
      transcript: new Transcript(format, () => {}),
      exchanges: [],
      leftOut: 0,
    }
    const added = await before.transcript.exchanges(path)
    const latest = added
      .slice(-MOST.exchanges)
      .map(({ by, text }) => ({ by, text: fitted(text, MOST.bytesEach) }))
    const exchanges = [...before.exchanges, ...latest].slice(-MOST.exchanges)
    const leftOut = before.leftOut + before.exchanges.length + added.length - exchanges.length
    this.known.delete(path)
    this.known.set(path, { transcript: before.transcript, exchanges, leftOut })
    for (const oldest of [...this.known.keys()].slice(0, -MOST.transcriptsKept)) this.known.delete(oldest)
    return { exchanges, leftOut }
  }
}
