import type { Inbox } from '../inbox/index.ts'
import type { HookEvent, Prompt } from './adapters/protocol.ts'
import type { AgentRow } from './rows.ts'

const DRAWN_WITHIN_MS = 2000

interface Held {
  key: string
  title: string
  since: number
  withdraw: AbortController
}

/** Prompts whose hook waits for the inbox, while the same question is on the agent's own screen. */
export class HeldPrompts {
  private readonly held = new Set<Held>()
  private readonly inbox: Inbox
  private readonly row: AgentRow
  private readonly onChange: () => void

  constructor(inbox: Inbox, row: AgentRow, onChange: () => void) {
    this.inbox = inbox
    this.row = row
    this.onChange = onChange
  }

  get firstTitle(): string | undefined {
    return [...this.held][0]?.title
  }

  /** The hook's reply. An empty one leaves the question to the terminal. */
  async hold(
    { key, decide }: Extract<HookEvent, { type: 'prompt' }>,
    hungUp: AbortSignal,
    complete: (prompt: Prompt) => Prompt,
  ): Promise<object> {
    const held = { key, title: '', since: Date.now(), withdraw: new AbortController() }
    const { id: agentId, worktreeId } = this.row
    const ask = (prompt: Prompt): Promise<string> => {
      held.title = prompt.title
      this.onChange()
      return this.inbox.ask(
        { ...complete(prompt), agentId, worktreeId },
        AbortSignal.any([hungUp, held.withdraw.signal]),
      )
    }
    this.held.add(held)
    try {
      return await decide(ask)
    } catch {
      return {}
    } finally {
      this.held.delete(held)
      this.onChange()
    }
  }

  /** A dialog has left the screen. One that came just now, with no key since, has yet to be drawn. */
  onDialogGone(typedAt: number): void {
    const drawnBy = Math.max(typedAt, Date.now() - DRAWN_WITHIN_MS)
    for (const held of this.held) if (held.since <= drawnBy) held.withdraw.abort()
  }

  /** With no key, all of them. */
  release(key?: string): void {
    for (const held of this.held) if ((key ?? held.key) === held.key) held.withdraw.abort()
  }
}
