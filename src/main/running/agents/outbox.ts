// A busy agent takes a message only minutes later, and the user who wrote it may have closed the window by then. So
// it is stored until it is typed, and one that cannot be delivered comes to the inbox with its text.
import type { Input, Output } from '../../../shared/contract.ts'
import { messageOf } from '../../../shared/errors.ts'
import { abortable, newId } from '../../platform/system/index.ts'
import { MARK_AS_SEEN } from '../inbox/index.ts'
import type { Agents } from './agents.ts'
import type { MonitorDeps } from './monitor.ts'
import type { AgentRow } from './rows.ts'

type Deps = MonitorDeps & { agents: Agents }
type Letter = NonNullable<AgentRow['outbox']>[number]
type Undelivered = Letter & { worktreeId: string; why: string }

export class Outbox {
  private readonly deps: Deps

  constructor(deps: Deps) {
    this.deps = deps
  }

  /** Call it once the agents are recovered. */
  start(): void {
    for (const letter of this.deps.store.all<Undelivered>('SELECT * FROM undelivered ORDER BY rowid'))
      this.report(letter, { quiet: true })
    for (const row of this.deps.rows.all())
      for (const letter of row.outbox ?? []) void this.deliver(row, letter, AbortSignal.abort())
  }

  /** Aborting `caller` ends only its wait. */
  send(
    message: Input<'agents.send'>,
    caller: AbortSignal,
    onStored: () => void = () => {},
  ): Promise<Output<'agents.send'>> {
    const { agents, rows } = this.deps
    const row = agents.messages.recipientOf(message)
    // It becomes a new agent's task, which is stored as such.
    if (!row) return agents.send(message, caller)
    const letter = { id: newId(), text: message.text }
    rows.update(row, { outbox: [...(row.outbox ?? []), letter] })
    onStored()
    return abortable(this.deliver(row, letter, caller), caller)
  }

  private deliver(row: AgentRow, { id, text }: Letter, caller: AbortSignal): Promise<Output<'agents.send'>> {
    const { agents, rows, store, worktrees, background } = this.deps
    const { id: agentId, worktreeId } = row
    // Before it is typed, so that no later host types it again.
    const strike = (): void => rows.update(row, { outbox: row.outbox?.filter((each) => each.id !== id) })
    const onFailure = (error: unknown): void => {
      if (background.signal.aborted || !worktrees.exists(worktreeId)) return
      // A caller that still waits gets the error itself.
      if (caller.aborted) {
        const why = messageOf(error)
        store.run('REPLACE INTO undelivered VALUES (?, ?, ?, ?)', id, worktreeId, text, why)
        this.report({ id, worktreeId, text, why })
      }
      strike()
    }
    const sent = agents.send({ worktreeId, agentId, text }, background.signal, strike)
    background.run('Sending a message', sent.catch(onFailure))
    return sent
  }

  private report({ id, worktreeId, text, why }: Undelivered, { quiet = false } = {}): void {
    const { inbox, store, background } = this.deps
    const news = { kind: 'failed', title: 'Your message was not delivered', note: why, detail: text } as const
    const act = (): number => store.run('DELETE FROM undelivered WHERE id = ?', id)
    inbox.ask({ ...news, worktreeId, quiet, choices: [MARK_AS_SEEN], act }, background.signal).catch(() => {})
  }
}
