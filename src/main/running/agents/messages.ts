import type { Input, Output } from '../../../shared/contract.ts'
import { SpinneyError } from '../../../shared/errors.ts'
import type { Agent } from '../../../shared/methods/agents.ts'
import { plainText } from '../../../shared/text.ts'
import { abortable, KeyedQueue, Signal } from '../../platform/system/index.ts'
import type { Attachments } from './attachments.ts'
import { ConversationMonitor } from './conversation-monitor.ts'
import { deliver, notDelivered, paste } from './delivery.ts'
import type { MonitorDeps } from './monitor.ts'
import type { Programs } from './programs.ts'
import type { AgentRow } from './rows.ts'
import type { Runs } from './runs.ts'
import type { Slots } from './slots.ts'

type Deps = MonitorDeps & {
  runs: Runs
  programs: Programs
  attachments: Attachments
  slots: Slots
  /** Settles once the agent is no longer queued. */
  launched: (agentId: string) => Promise<void>
  resume: (agentId: string) => Promise<Agent>
  startWith: (worktreeId: string, task: string) => Promise<Agent>
}

/** Finds a message's agent, and the way by which that one can take it. */
export class Messages {
  /** A message is about to be typed, or to become its agent's task. */
  readonly typing = new Signal<{ row: AgentRow; text: string }>()
  private readonly deps: Deps
  private readonly order = new KeyedQueue()
  /** Aborts the messages that are on their way to an agent. */
  private readonly mail = new WeakMap<AgentRow, AbortController>()

  constructor(deps: Deps) {
    this.deps = deps
  }

  /** The named agent, else the worktree's latest, open or closed. */
  recipientOf({ worktreeId, agentId }: { worktreeId: string; agentId?: string }): AgentRow | undefined {
    const { rows, worktrees } = this.deps
    const task = worktrees.taskOf(worktreeId).map((each) => each.worktreeId)
    const here = rows.all().filter((row) => task.includes(row.worktreeId) && !row.reviews)
    const row = agentId ? rows.get(agentId) : (here.findLast(({ closed }) => !closed) ?? here.at(-1))
    if (!row || task.includes(row.worktreeId)) return row
    throw new SpinneyError(
      'agent-not-found',
      'That agent is in another worktree.',
      'Name one of this worktree’s.',
    )
  }

  /** Messages for one agent arrive in the order in which they were sent. */
  async send(
    { worktreeId, agentId, text: raw }: Input<'agents.send'>,
    caller: AbortSignal = this.deps.background.signal,
    onTyping: () => void = () => {},
  ): Promise<Output<'agents.send'>> {
    const { runs, programs, terminals, slots, background } = this.deps
    AbortSignal.any([caller, background.signal]).throwIfAborted()
    const text = plainText(raw).trim()
    if (!text) throw new SpinneyError('invalid-input', 'The message is empty.', 'Write something to send.')
    const row = this.recipientOf({ worktreeId, agentId })
    if (!row)
      return {
        agentId: (await this.deps.startWith(worktreeId, text)).id,
        delivery: 'delivered',
      }
    const { id } = row

    const mail = this.mail.get(row) ?? new AbortController()
    this.mail.set(row, mail)
    const signal = AbortSignal.any([caller, background.signal, mail.signal])
    this.deps.attachments.keepFor(id, text)
    const beforeTyping = (): void => {
      onTyping()
      this.typing.emit({ row, text })
    }
    const send = async (): Promise<'delivered' | 'pasted'> => {
      await this.deps.launched(id).catch(() => {})
      signal.throwIfAborted()
      if (programs.adapterOf(row.name).protocol) await this.deps.resume(id)
      const monitor = runs.monitorOf(row)
      if (monitor instanceof ConversationMonitor) {
        const isRunning = (): boolean => runs.monitorOf(row) === monitor
        await deliver({ row, monitor, slots, isRunning, signal, beforeTyping }, text)
      } else if (monitor && row.terminalId) {
        beforeTyping()
        await paste(terminals, row.terminalId, text)
        return 'pasted'
      } else
        await slots.use(id, signal, () => {
          beforeTyping()
          return runs.launch(row, text)
        })
      return 'delivered'
    }
    return { agentId: id, delivery: await abortable(this.order.run(id, send), signal) }
  }

  /** Fails every message that is on its way to this agent. */
  withdraw(row: AgentRow): void {
    this.mail.get(row)?.abort(notDelivered('the agent was closed'))
    this.mail.delete(row)
  }
}
