// All that Spinney knows about one vendor's program. Everything is passed per launch; no config of the user's changes.
import type { PermissionMode } from '../../../../shared/methods/agents.ts'
import type { InboxItem } from '../../../../shared/methods/inbox.ts'
import type { Glance } from '../../../../shared/terminal-host.ts'
import type { Environment } from '../../../platform/system/index.ts'
import type { UsageRecord } from '../../usage/index.ts'

/** How long a hook or a tool may wait for the user. */
export const PATIENCE_SECONDS = 86_400

export interface LaunchRequest {
  task: string
  model: string | undefined
  mode: PermissionMode
  /** The conversation to go on with. */
  sessionId: string | null
  /** Nobody is there to type: a program with no hooks should do its task and exit. */
  unattended: boolean
  briefing: string
  cwd: string
  env: Environment
  /** Where the host takes hooks and MCP calls. */
  url: string
  token: string
  /** Shell text that passes a hook's input on to the host. */
  hookCommand: string
  /** Writes a file for this launch alone, outside the checkout, and returns its path. */
  writeFile: (name: string, content: string) => string
}

interface Launch {
  args: string[]
  env?: Environment
  /** It will report its turns. Otherwise its screen is all there is. */
  hooked?: boolean
}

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

export interface Adapter {
  name: string
  label: string
  program: string
  install: string | null
  models: string[]
  permissionModes: readonly PermissionMode[]
  launch: (request: LaunchRequest) => Launch | Promise<Launch>
  /** Takes back what `launch` left in the checkout. */
  tidy?: (cwd: string) => void
  protocol?: Protocol
}

export function option(name: string, value: string | null | undefined): string[] {
  return value ? [`${name}=${value}`] : []
}
