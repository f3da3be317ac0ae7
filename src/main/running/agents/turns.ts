import { fitted } from '../../../shared/quoting.ts'
import { plainText } from '../../../shared/text.ts'
import type { Log } from '../../../sockets/log.ts'
import { Signal } from '../../platform/system/index.ts'
import type { AgentRow, AgentRows } from './rows.ts'

const MAX_MESSAGE_BYTES = 20_000
/** By then a hook or the screen has shown the turn, if the message started one. */
const ANNOUNCED_FOR_MS = 10_000

const tidied = (message: string): string => fitted(plainText(message).trim(), MAX_MESSAGE_BYTES)

export type Outcome = 'finished' | 'interrupted' | 'failed'

/** What tells one kind of failure from another. */
export type Cause = Pick<AgentRow, 'died' | 'limit'>

const NO_NEWS = { unread: false, message: '', died: undefined, limit: undefined }

/** `same-turn`: the turn had only seemed to be over. */
export type WorkStart = 'new-turn' | 'same-turn'

/** The one place where a turn begins and ends, whichever sign told of it. */
export class Turns {
  readonly ended = new Signal<AgentRow>()
  /** Follows every `beforeWork`, also where no turn was seen to begin. */
  readonly workStopped = new Signal<AgentRow>()
  /** The message, or else the agent's hook, waits for these, so they see the checkout as it was before the turn. */
  readonly beforeWork: ((row: AgentRow, start: WorkStart) => Promise<void>)[] = []
  private readonly announced = new Map<AgentRow, NodeJS.Timeout>()
  private readonly rows: AgentRows
  private readonly log: Log

  constructor(rows: AgentRows, log: Log) {
    this.rows = rows
    this.log = log
  }

  /** Before a launch with a task: a program with no hooks would be at work before anyone was told. */
  async expect(row: AgentRow): Promise<void> {
    this.rows.update(row, { turn: 'expected', ...NO_NEWS })
    await this.tellListeners(row, 'new-turn')
  }

  /** Before an Enter that may start a turn, or may only run one of the program's own commands. */
  async announce(row: AgentRow): Promise<void> {
    await this.tellListeners(row, 'new-turn')
    this.takeAnnouncement(row)
    const lapse = (): void => {
      this.takeAnnouncement(row)
      if (!isInTurn(row)) this.workStopped.emit(row)
    }
    this.announced.set(row, setTimeout(lapse, ANNOUNCED_FOR_MS).unref())
  }

  /** The agent is seen to be at work. */
  async begin(row: AgentRow): Promise<void> {
    if (row.turn === 'open') return
    const wasTold = this.takeAnnouncement(row) || row.turn === 'expected'
    this.open(row, row.turns + 1)
    if (!wasTold) await this.tellListeners(row, 'new-turn')
  }

  /** Before a message that starts a turn for certain, even if the last one was not seen to end. */
  async beginNext(row: AgentRow): Promise<void> {
    this.open(row, row.turns + (row.turn === 'expected' ? 2 : 1))
    await this.tellListeners(row, 'new-turn')
  }

  /** The last turn goes on after all. */
  async reopen(row: AgentRow): Promise<void> {
    if (isInTurn(row)) return
    this.open(row, row.turns)
    await this.tellListeners(row, 'same-turn')
  }

  /** The last turn went on after all, too briefly to be news. */
  async extend(row: AgentRow): Promise<void> {
    await this.tellListeners(row, 'same-turn')
    if (!isInTurn(row)) this.workStopped.emit(row)
  }

  end(row: AgentRow, outcome: Outcome, message = '', cause: Cause = {}): void {
    if (!isInTurn(row)) return
    this.rows.update(row, {
      ...cause,
      turn: outcome,
      endedAt: Date.now(),
      turns: row.turns + Number(row.turn === 'expected'),
      message: tidied(message),
      unread: !row.inLane && outcome !== 'interrupted',
    })
    this.workStopped.emit(row)
    this.ended.emit(row)
  }

  /** A program may write down why a turn failed only after it has reported the turn's end. */
  failAfterAll(row: AgentRow, message: string, cause: Cause = {}): void {
    if (row.turn !== 'finished' && row.turn !== 'interrupted') return
    this.rows.update(row, { ...cause, turn: 'failed', message: tidied(message), unread: !row.inLane })
  }

  /** The same goes for its last words. */
  correctMessage(row: AgentRow, message: string): void {
    if (row.turn === 'finished' && row.message !== tidied(message))
      this.rows.update(row, { message: tidied(message) })
  }

  /** For a program that does not report what it said last. */
  addMessage(row: AgentRow, message: string): void {
    if (!isInTurn(row)) this.rows.update(row, { message: tidied([row.message, message].join('\n\n')) })
  }

  /** Its program runs again after it died, and waits for a message. */
  revive(row: AgentRow): void {
    if (row.died) this.rows.update(row, { turn: 'interrupted', ...NO_NEWS })
  }

  private open(row: AgentRow, turns: number): void {
    this.rows.update(row, { turn: 'open', turns, ...NO_NEWS })
  }

  private takeAnnouncement(row: AgentRow): boolean {
    clearTimeout(this.announced.get(row))
    return this.announced.delete(row)
  }

  private async tellListeners(row: AgentRow, start: WorkStart): Promise<void> {
    const told = this.beforeWork.map((listener) =>
      listener(row, start).catch((error) => this.log('Starting a turn', error)),
    )
    await Promise.all(told)
  }
}

export function isInTurn({ turn }: AgentRow): boolean {
  return turn === 'open' || turn === 'expected'
}
