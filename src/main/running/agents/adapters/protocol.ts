// How a vendor's hooks, screen and transcript are read.
import type { InboxItem } from '../../../../shared/methods/inbox.ts'
import type { Glance } from '../../../../shared/terminal-host.ts'
import type { Environment } from '../../../platform/system/index.ts'
import type { UsageRecord } from '../../usage/index.ts'

/** What is to be approved comes from a hook's data, never from the screen, which may show only a part of it. */
export type Prompt = Pick<InboxItem, 'kind' | 'title' | 'detail' | 'choices'> &
  Partial<Pick<InboxItem, 'format' | 'note' | 'freeText' | 'multiple'>>

export type HookEvent =
  | { type: 'session'; resumed: boolean }
  | { type: 'turn' }
  | { type: 'tool'; doing: string }
  /** The prompt with this key was answered in the terminal. */
  | { type: 'answered'; key: string }
  | { type: 'ended'; outcome: 'finished' | 'interrupted' | 'failed'; message: string }
  /** The hook waits; what `decide` returns is its reply. */
  | { type: 'prompt'; key: string; decide: (ask: (prompt: Prompt) => Promise<string>) => Promise<object> }
  /** Its terminal is about to ask this, and takes the answer by the dialog's keys. */
  | { type: 'asking'; prompt: Prompt; key?: string }
  | { type: 'usage'; record: UsageRecord }

export interface Hook {
  event: HookEvent | null
  sessionId?: string
  transcript?: string
  /** Where the tool that it asks about would run. */
  cwd?: string
}

export interface Dialog {
  title: string
  text: string
  /** For a permission prompt that an `asking` hook has told of, what to press for each answer. */
  keys?: { allow: string; deny: string }
}

export interface Screen {
  busy: boolean
  /** The cursor is in its own input, and nothing is typed there. */
  atPrompt: boolean
  dialog: Dialog | null
  /** A key that puts the user's half-typed text aside, to come back after the next message. */
  stashKey?: string
  /** It says that it will go on by itself when its usage limit is reset. */
  waitsForReset?: boolean
}

export interface Exchange {
  by: 'user' | 'agent'
  text: string
}

export interface TranscriptEntry {
  usage?: UsageRecord[]
  /** Why the turn failed; null once the conversation has gone on. */
  failure?: string | null
  /** When the usage limit that it has reached is reset. */
  resetsAt?: number
  said?: Exchange
}

/** What lets Spinney follow a conversation, rather than only watch a terminal. */
export interface Protocol {
  readHook: (payload: unknown) => Hook
  readScreen: (glance: Glance) => Screen
  /** Its permission prompts come by a hook that waits for the answer. */
  holdsPrompts: boolean
  /** It would begin its first turn before it has Spinney's tools, so its first hook is kept waiting for them. */
  startsWithoutTools?: boolean
  /** It shows its input while it still loads the conversation, which is over soon after its first hook. */
  promptsEarly?: boolean
  /** Its first hook's answer that gives it the briefing, if not as for Claude Code. */
  briefingAnswer?: (briefing: string) => object
  transcript?: {
    read: (line: unknown) => TranscriptEntry
    /** For a program whose hooks do not all name it. */
    pathOf?: (sessionId: string, env: Environment) => string
    /** Where its subagents' transcripts are. */
    subagentFolder?: (transcript: string) => string
  }
}
