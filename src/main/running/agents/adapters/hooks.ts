// Claude Code, Codex and Gemini send hooks of one shape, under slightly different names.
import { basename } from 'node:path'
import { z } from 'zod'
import type { Hook, HookEvent } from './protocol.ts'

const HookPayload = z.object({
  hook_event_name: z.string(),
  session_id: z.string().optional(),
  transcript_path: z.string().nullish(),
  source: z.string().optional(),
  /** Set inside a subagent. */
  agent_id: z.string().nullish(),
  tool_name: z.string().default(''),
  tool_input: z.record(z.string(), z.unknown()).catch({}),
  last_assistant_message: z.string().nullish(),
  prompt_response: z.string().optional(),
  error: z.string().catch(''),
  background_tasks: z.array(z.object({ type: z.string() })).catch([]),
})
export type HookPayload = z.infer<typeof HookPayload>

/** What a tool is about to do, to follow "Wants to". */
export function describeTool({ tool_name: name, tool_input: input }: HookPayload): string {
  if (typeof input.command === 'string' && name !== 'apply_patch') return `run ${input.command}`
  if (typeof input.file_path !== 'string') return `use ${name.replace(/^mcp_+/, '').replace('__', ' ')}`
  return `${/read/i.test(name) ? 'read' : 'edit'} ${basename(input.file_path)}`
}

function commonEvent(hook: HookPayload): HookEvent | null {
  // Nothing that a subagent does starts or ends its parent's turn.
  if (hook.agent_id) return null
  switch (hook.hook_event_name) {
    case 'SessionStart':
      return { type: 'session', resumed: hook.source === 'resume' }
    case 'UserPromptSubmit':
    case 'BeforeAgent':
      return { type: 'turn' }
    case 'PreToolUse':
    case 'BeforeTool':
      return { type: 'tool', doing: describeTool(hook).replace(/^\w+/, doing) }
    case 'Stop':
    case 'AfterAgent':
      if (hook.background_tasks.some(({ type }) => /agent/.test(type)))
        return { type: 'tool', doing: 'Waiting for a subagent' }
      return {
        type: 'ended',
        outcome: 'finished',
        message: hook.last_assistant_message ?? hook.prompt_response ?? '',
      }
    case 'StopFailure':
      return { type: 'ended', outcome: 'failed', message: hook.last_assistant_message ?? hook.error }
    case 'Interrupt':
      return { type: 'ended', outcome: 'interrupted', message: '' }
    default:
      return null
  }
}

function doing(verb: string): string {
  return { run: 'Running', edit: 'Editing', read: 'Reading' }[verb] ?? 'Using'
}

export function readHook(payload: unknown, ownEvent?: (hook: HookPayload) => HookEvent | null): Hook {
  const hook = HookPayload.parse(payload)
  const conversation = hook.agent_id
    ? {}
    : { sessionId: hook.session_id, transcript: hook.transcript_path ?? undefined }
  return { ...conversation, event: ownEvent?.(hook) ?? commonEvent(hook) }
}

/** The sentence inside an API's JSON error, where there is one. */
export function errorSentence(text: string): string {
  const quoted = /"message":\s*("(?:[^"\\]|\\.)*")/.exec(text)?.[1]
  return quoted ? errorSentence(JSON.parse(quoted)) : text
}
