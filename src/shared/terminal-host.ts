// The calls between the host and the terminal host. A terminal host outlives upgrades, so only add to them; it names
// those that it has when a host connects.
import type { Terminal, TerminalOutput } from './methods/terminals.ts'

export interface TerminalLaunch extends Pick<
  Terminal,
  'id' | 'worktreeId' | 'kind' | 'name' | 'port' | 'neighbours' | 'runs'
> {
  argv: string[]
  cwd: string
  env: Record<string, string>
}

/** What a terminal shows right now. */
export interface Glance {
  title: string
  lines: string[]
  /** The cursor's line, up to the cursor. */
  beforeCursor: string
  bracketedPaste: boolean
}

export type TerminalEvent =
  | { type: 'all'; terminals: Terminal[] }
  | { type: 'started' | 'activity' | 'exited' | 'closed'; terminal: Terminal }

export interface TerminalHostCalls {
  watch: { input: object; item: TerminalEvent; output: void }
  start: { input: TerminalLaunch; output: Terminal }
  attach: { input: { id: string; scrollback?: number; skips?: boolean }; item: TerminalOutput; output: void }
  acknowledge: { input: { id: string; viewerId: number; chars: number }; output: void }
  write: { input: { id: string; data: string }; output: void }
  resize: { input: { id: string; cols: number; rows: number }; output: void }
  text: { input: { id: string; lines: number }; output: string }
  glance: { input: { id: string }; output: Glance }
  close: { input: { id: string }; output: void }
}

export type TerminalHostItem<Name extends keyof TerminalHostCalls> = TerminalHostCalls[Name] extends {
  item: infer Item
}
  ? Item
  : never
