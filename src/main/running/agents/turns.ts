import { plainText } from '../../../shared/text.ts'
import type { Log } from '../../../sockets/log.ts'
import { Signal } from '../../platform/system/index.ts'
import type { AgentRow, AgentRows } from './rows.ts'

const MAX_MESSAGE_CHARS = 2000

const tidied = (message: string): string => plainText(message).trim().slice(0, MAX_MESSAGE_CHARS)

export type Outcome = 'finished' | 'interrupted' | 'failed'

/** The one place where a turn begins and ends, whichever sign told of it. */
export class Turns {
  readonly ended = new Signal<AgentRow>()
  /** The agent's hook waits for these, so they see the checkout as it was before the turn. */
  readonly beforeStart: ((row: AgentRow) => Promise<void>)[] = []
  private readonly rows: AgentRows
  private readonly log: Log

  constructor(rows: AgentRows, log: Log) {
    this.rows = rows
    this.log = log
  }

  /** Before a launch with a task: a program with no hooks would be at work before anyone was told. */
  async expect(row: AgentRow): Promise<void> {
    this.rows.update(row, { turn: 'expected', unread: false, message: '' })
    await this.tellListeners(row)
  }

  async begin(row: AgentRow): Promise<void> {
    const before = row.turn
    if (before === 'open') return
    this.rows.update(row, { turn: 'open', turns: row.turns + 1, unread: false, message: '' })
    if (before !== 'expected') await this.tellListeners(row)
  }

  end(row: AgentRow, outcome: Outcome, message = ''): void {
    if (!isInTurn(row)) return
    this.rows.update(row, {
      turn: outcome,
      turns: row.turns + Number(row.turn === 'expected'),
      message: tidied(message),
      unread: !row.inLane && outcome !== 'interrupted',
    })
    this.ended.emit(row)
  }

  /** A program may write down why a turn failed only after it has reported the turn's end. */
  failAfterAll(row: AgentRow, message: string): void {
    if (row.turn !== 'finished' && row.turn !== 'interrupted') return
    this.rows.update(row, { turn: 'failed', message: tidied(message), unread: !row.inLane })
  }

  private async tellListeners(row: AgentRow): Promise<void> {
    const told = this.beforeStart.map((listener) =>
      listener(row).catch((error) => this.log('Starting a turn', error)),
    )
    await Promise.all(told)
  }
}

export function isInTurn({ turn }: AgentRow): boolean {
  return turn === 'open' || turn === 'expected'
}
