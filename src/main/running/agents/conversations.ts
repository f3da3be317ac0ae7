import type { Output } from '../../../shared/contract.ts'
import { endOf, fitted } from '../../../shared/quoting.ts'
import type { Foundations } from '../../platform/foundations.ts'
import { KeyedQueue } from '../../platform/system/index.ts'
import type { Exchange } from './adapters/protocol.ts'
import type { Agents } from './agents.ts'
import type { Programs } from './programs.ts'
import type { AgentRow, AgentRows } from './rows.ts'
import { Transcript } from './transcript.ts'

const MOST = { exchanges: 60, bytesEach: 20_000, terminalLines: 120, transcriptsKept: 8 }

type Deps = Pick<Foundations, 'terminals' | 'store'> & { agents: Agents; rows: AgentRows; programs: Programs }
type Said = Pick<Output<'agents.conversation'>, 'exchanges' | 'leftOut'>

/** An agent's conversation as text, for a screen that is too small for its terminal. */
export class Conversations {
  private readonly deps: Deps
  private readonly reading = new KeyedQueue()
  /** A transcript is long and only grows, so the last few that were asked for are read on from where they ended. */
  private readonly known = new Map<string, Said & { transcript: Transcript }>()

  constructor(deps: Deps) {
    this.deps = deps
    const { agents, rows } = deps
    agents.messages.typing.on(({ row, text }) => this.note(row, 'user', text))
    agents.turnEnded.on(({ id }) => {
      const row = rows.find(id)
      if (row) this.note(row, 'agent', row.message)
    })
  }

  async of(agentId: string): Promise<Output<'agents.conversation'>> {
    const row = this.deps.rows.get(agentId)
    const waiting = row.outbox?.map(({ text }) => text) ?? []
    const path = row.transcript
    const written = path ? await this.reading.run(path, () => this.readOn(row, path)) : undefined
    if (written?.exchanges.length) return { ...written, waiting, output: '' }

    const sql = 'SELECT "by", text FROM exchanges WHERE agentId = ? ORDER BY rowid'
    const noted = this.deps.store.all<Exchange>(sql, agentId)
    const output = row.hooked ? '' : await this.endOfTerminal(row)
    // Why a program with no hooks has ended, say.
    const last: Exchange[] = noted.length === 0 && !output ? [{ by: 'agent', text: row.message }] : []
    const all = [{ by: 'user' as const, text: row.task ?? '' }, ...noted, ...last].filter(({ text }) => text)
    return {
      exchanges: all.slice(-MOST.exchanges),
      leftOut: Math.max(0, all.length - MOST.exchanges),
      waiting,
      output,
    }
  }

  /** Without hooks, Spinney does not learn what the agent says. */
  private note(row: AgentRow, by: Exchange['by'], text: string): void {
    const { store, programs } = this.deps
    if (!text || !row.hooked || programs.adapterOf(row.name).protocol?.transcript) return
    store.run(
      'INSERT INTO exchanges SELECT id, ?, ? FROM agents WHERE id = ?',
      by,
      fitted(text, MOST.bytesEach),
      row.id,
    )
  }

  private async endOfTerminal({ terminalId: id }: AgentRow): Promise<string> {
    // It may have closed meanwhile.
    const shown = id
      ? await this.deps.terminals.call('text', { id, lines: MOST.terminalLines }).catch(() => '')
      : ''
    return endOf(shown, MOST.terminalLines).replace(/\n{3,}/g, '\n\n')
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
