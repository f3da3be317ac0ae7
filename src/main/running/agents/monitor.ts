import type { Agent } from '../../../shared/methods/agents.ts'
import type { Terminal } from '../../../shared/methods/terminals.ts'
import type { Foundations } from '../../platform/foundations.ts'
import type { Inbox } from '../inbox/index.ts'
import type { Usage } from '../usage/index.ts'
import type { Prompt } from './adapters/protocol.ts'
import type { AgentRow, AgentRows } from './rows.ts'
import type { Turns } from './turns.ts'

export type MonitorDeps = Foundations & { rows: AgentRows; turns: Turns; inbox: Inbox; usage: Usage }

export type Status = Pick<Agent, 'state' | 'detail'>

/** Something that the user should see in the inbox for as long as it lasts. */
export interface Summons extends Prompt {
  answer?: (choice: string) => Promise<void> | void
}

/** Follows one run of an agent's program. It tells of a change through `rows.changed`. */
export interface Monitor {
  status: () => Status
  /** What its terminal waits for. */
  summons: () => Summons | null
  onActivity: (terminal: Terminal) => void
  /** The user's keys reach the program once this has resolved. */
  beforeKeys: (keys: string) => Promise<void>
  /** Its program has ended; null if the terminal was lost with it. */
  onExit: (exitCode: number | null) => Promise<void>
  dispose: () => void
}

export function restingStatus({ turn, message }: AgentRow): Status {
  if (turn === 'failed') return { state: 'failed', detail: message }
  return { state: 'done', detail: turn === 'interrupted' ? 'Interrupted' : '' }
}
