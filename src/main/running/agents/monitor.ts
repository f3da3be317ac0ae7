import type { Agent } from '../../../shared/methods/agents.ts'
import type { Terminal } from '../../../shared/methods/terminals.ts'
import type { Worktrees } from '../../checkouts/worktrees/index.ts'
import type { Foundations } from '../../platform/foundations.ts'
import type { Inbox } from '../inbox/index.ts'
import type { Usage } from '../usage/index.ts'
import type { Prompt } from './adapters/protocol.ts'
import type { Exit } from './exits.ts'
import type { AgentRow, AgentRows } from './rows.ts'
import type { Turns } from './turns.ts'

export type MonitorDeps = Foundations & {
  worktrees: Worktrees
  rows: AgentRows
  turns: Turns
  inbox: Inbox
  usage: Usage
}

export type Status = Pick<Agent, 'state' | 'detail'>

/** Something that the user should see in the inbox for as long as it lasts. */
export interface Summons extends Prompt {
  answer?: (choice: string) => Promise<void> | void
  /** The agent's own state says what is the matter. */
  aside?: boolean
}

/** Follows one run of an agent's program. It tells of a change through `rows.changed`. */
export interface Monitor {
  status: () => Status
  /** What its terminal waits for. */
  summons: () => Summons | null
  onActivity: (terminal: Terminal) => void
  /** The user's keys reach the program once this has resolved. */
  beforeKeys: (keys: string) => Promise<void>
  onExit: (exit: Exit) => Promise<void>
  dispose: () => void
}

export function restingStatus({ turn, message, limit }: AgentRow): Status {
  if (limit) return { state: 'limited', detail: message }
  if (turn === 'failed') return { state: 'failed', detail: message }
  return { state: 'done', detail: turn === 'interrupted' ? 'Interrupted' : '' }
}
