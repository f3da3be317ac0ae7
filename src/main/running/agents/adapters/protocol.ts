// How a vendor's hooks, screen and transcript are read.
import type { InboxItem } from '../../../../shared/methods/inbox.ts'
import type { Glance } from '../../../../shared/terminal-host.ts'
import type { UsageRecord } from '../../usage/index.ts'

export type Prompt = Pick<InboxItem, 'kind' | 'title' | 'detail' | 'choices'> & { freeText?: boolean }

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
  | { type: 'asking'; prompt: Prompt }
  | { type: 'usage'; record: UsageRecord }

export interface Hook {
  event: HookEvent | null
  sessionId?: string
  transcript?: string
}

export interface Dialog {
  title: string
  text: string
  /** For a permission prompt, what to press for each answer. */
  keys?: { allow: string; deny: string }
}

export interface Screen {
  busy: boolean
  /** The cursor is in its own input, and nothing is typed there. */
  atPrompt: boolean
  dialog: Dialog | null
  /** A key that puts the user's half-typed text aside, to come back after the next message. */
  stashKey?: string
}

export interface TranscriptEntry {
  usage?: UsageRecord[]
  /** Why the turn failed; null once the conversation has gone on. */
  failure?: string | null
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
  transcript?: {
    read: (line: unknown) => TranscriptEntry
    /** Where its subagents' transcripts are. */
    subagentFolder?: (transcript: string) => string
  }
}
