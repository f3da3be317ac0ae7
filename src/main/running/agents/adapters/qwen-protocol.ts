import { z } from 'zod'
import type { Glance } from '../../../../shared/terminal-host.ts'
import { permissionPrompt } from './claude-prompts.ts'
import { errorSentence, readHook, type HookPayload } from './hooks.ts'
import type { HookEvent, Protocol, Screen, TranscriptEntry } from './protocol.ts'
import { ESCAPE, footOf, readDialog } from './screens.ts'

export const QWEN_HOOKS = [
  'SessionStart',
  'UserPromptSubmit',
  'PreToolUse',
  'PermissionRequest',
  'Stop',
  'StopFailure',
]

/** These take the same arguments as Claude Code's. */
const SAME_AS: Record<string, string> = { run_shell_command: 'Bash', edit: 'Edit', write_file: 'Write' }

const Tokens = z.number().catch(0)
const Line = z.discriminatedUnion('type', [
  z.object({
    type: z.enum(['user', 'assistant']),
    message: z.object({
      parts: z.array(z.object({ text: z.string().catch(''), thought: z.boolean().catch(false) })),
    }),
  }),
  z.object({
    type: z.literal('system'),
    uuid: z.string(),
    systemPayload: z.object({
      uiEvent: z.object({
        'event.name': z.literal('qwen-code.api_response'),
        model: z.string(),
        input_token_count: Tokens,
        output_token_count: Tokens,
        cached_content_token_count: Tokens,
      }),
    }),
  }),
])

/** Of the conversation itself: its side calls and subagents have other ids. */
const Failure = z.object({
  systemPayload: z.object({
    uiEvent: z.object({
      'event.name': z.literal('qwen-code.api_error'),
      prompt_id: z.string().regex(/#{8}\d+$/),
      error_message: z.string(),
    }),
  }),
})

function readTranscript(line: unknown): TranscriptEntry {
  const failure = Failure.safeParse(line).data?.systemPayload.uiEvent.error_message
  if (failure) return { failure: errorSentence(failure) }
  const entry = Line.safeParse(line).data
  if (!entry) return {}
  if (entry.type !== 'system') {
    const text = entry.message.parts.map((part) => (part.thought ? '' : part.text)).join('')
    return { failure: null, said: { by: entry.type === 'user' ? 'user' : 'agent', text } }
  }
  const { model, ...counts } = entry.systemPayload.uiEvent
  const {
    input_token_count: input,
    output_token_count: output,
    cached_content_token_count: cacheRead,
  } = counts
  return { usage: [{ id: entry.uuid, model, input: input - cacheRead, output, cacheRead }] }
}

/** As with Codex, no dialog shows while the permission hook waits, so it is let go and the dialog takes the answer. */
function ownEvent(hook: HookPayload): HookEvent | null {
  const { hook_event_name: name, tool_name: tool } = hook
  if (name === 'StopFailure' && !hook.agent_id)
    return {
      type: 'ended',
      outcome: 'failed',
      message: errorSentence(hook.last_assistant_message ?? hook.error),
    }
  if (name !== 'PermissionRequest') return null
  return { type: 'asking', prompt: permissionPrompt({ ...hook, tool_name: SAME_AS[tool] ?? tool }) }
}

function readScreen(glance: Glance): Screen {
  const atPrompt = /^[>*] $/.test(glance.beforeCursor)
  const asks = glance.title.startsWith('✳') || (!atPrompt && /^[\s│]*› \d\. /m.test(footOf(glance, 10)))
  const keys = /1\. Yes, allow once/.test(footOf(glance, 8)) ? { allow: '1', deny: ESCAPE } : undefined
  return {
    busy: !asks && (/^[◐◑◒◓]/.test(glance.title) || /esc to cancel\)/.test(footOf(glance, 7))),
    atPrompt: atPrompt && !asks,
    dialog: asks ? { ...readDialog(withoutSpinner(glance), /^ {2}\? |^ *╭/), keys } : null,
  }
}

/** It turns under a dialog, which would then never seem to stay the same. */
function withoutSpinner(glance: Glance): Glance {
  return { ...glance, lines: glance.lines.filter((line) => !/^\s*[\u2800-\u28ff]/.test(line)) }
}

export const qwenProtocol: Protocol = {
  readHook: (payload) => readHook(payload, ownEvent),
  readScreen,
  holdsPrompts: false,
  promptsEarly: true,
  transcript: { read: readTranscript },
}
