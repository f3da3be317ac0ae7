// Claude Code, Codex and Gemini send hooks of one shape, under slightly different names.
import { basename, isAbsolute, relative } from 'node:path'
import { z } from 'zod'
import { isInside } from '../../../platform/system/index.ts'
import { commandPrompt, toolPrompt, withNote } from './permissions.ts'
import type { Hook, HookEvent, Prompt } from './protocol.ts'

const HookPayload = z.object({
  hook_event_name: z.string(),
  session_id: z.string().optional(),
  transcript_path: z.string().nullish(),
  cwd: z.string().optional(),
  source: z.string().optional(),
  /** Set inside a subagent. */
  agent_id: z.string().nullish(),
  tool_name: z.string().default(''),
  tool_input: z.record(z.string(), z.unknown()).catch({}),
  last_assistant_message: z.string().nullish(),
  prompt_response: z.string().optional(),
  error: z.string().catch(''),
  /** Of a notification. */
  details: z.record(z.string(), z.unknown()).catch({}),
  background_tasks: z.array(z.object({ type: z.string() })).catch([]),
})
export type HookPayload = z.infer<typeof HookPayload>

const toolLabel = (name: string): string => name.replace(/^mcp_+/, '').replace('__', ' ')

/** Short for a file in the agent's own folder, and in full for any other. */
export function shownPath(path: string, cwd: string | undefined): string {
  return cwd && isAbsolute(path) && isInside(cwd, path) ? relative(cwd, path) : path
}

/** For a shell command, and for any tool that its vendor's protocol knows no better way to show. */
export function usualPrompt({ tool_name: name, tool_input: input }: HookPayload): Prompt {
  const { command, description, ...options } = input
  if (name !== 'Bash' || typeof command !== 'string') return toolPrompt(toolLabel(name), input)
  const prompt = commandPrompt(command, options)
  return typeof description === 'string' ? withNote(prompt, `Its reason: “${description}”`) : prompt
}

/** What a tool is about to do, in a few words. */
function describeTool({ tool_name: name, tool_input: input }: HookPayload): string {
  if (typeof input.command === 'string' && name !== 'apply_patch') return `run ${input.command}`
  if (typeof input.file_path !== 'string') return `use ${toolLabel(name)}`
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
  return { ...conversation, cwd: hook.cwd, event: ownEvent?.(hook) ?? commonEvent(hook) }
}

export function usualBriefingAnswer(additionalContext: string): object {
  return { hookSpecificOutput: { hookEventName: 'SessionStart', additionalContext } }
}

/** The sentence inside an API's JSON error, where there is one. */
export function errorSentence(text: string): string {
  const quoted = /"message":\s*("(?:[^"\\]|\\.)*")/.exec(text)?.[1]
  return quoted ? errorSentence(JSON.parse(quoted)) : text
}
