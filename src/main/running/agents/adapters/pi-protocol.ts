import { z } from 'zod'
import type { Glance } from '../../../../shared/terminal-host.ts'
import { permissionPrompt } from './claude-prompts.ts'
import { errorSentence, readHook, shownPath, type HookPayload } from './hooks.ts'
import { editPrompt, replacement } from './permissions.ts'
import type { HookEvent, Prompt, Protocol, Screen, TranscriptEntry } from './protocol.ts'
import { footOf, readDialog } from './screens.ts'

const RULE = /^─{2}/

const Tokens = z.number().catch(0)
const Blocks = z.array(z.object({ text: z.string().catch('') }))
const Content = z.union([z.string(), Blocks.transform((blocks) => blocks.map(({ text }) => text).join(''))])
const Line = z.object({
  id: z.string(),
  timestamp: z.string(),
  message: z.discriminatedUnion('role', [
    z.object({ role: z.literal('user'), content: Content }),
    z.object({
      role: z.literal('assistant'),
      content: Content,
      model: z.string(),
      stopReason: z.string().optional(),
      errorMessage: z.string().catch('An error ended its turn.'),
      usage: z.object({
        input: Tokens,
        output: Tokens,
        cacheRead: Tokens,
        cacheWrite: Tokens,
        cost: z.object({ total: z.number() }),
      }),
    }),
  ]),
})

function readTranscript(line: unknown): TranscriptEntry {
  const entry = Line.safeParse(line).data
  if (!entry) return {}
  const { id, timestamp, message } = entry
  if (message.role === 'user') return { said: { by: 'user', text: message.content } }
  const { cost, ...tokens } = message.usage
  return {
    said: { by: 'agent', text: message.content },
    failure: message.stopReason === 'error' ? errorSentence(message.errorMessage) : null,
    // Its ids are unique only within one conversation.
    usage: [{ id: `${id}:${timestamp}`, model: message.model, ...tokens, cost: cost.total }],
  }
}

const Edit = z.looseObject({
  path: z.string(),
  edits: z.array(z.object({ oldText: z.string(), newText: z.string() })),
})

function promptFor(hook: HookPayload): Prompt {
  const { tool_name: tool, tool_input: input } = hook
  const edit = tool === 'edit' && Edit.safeParse(input).data
  if (edit) {
    const { path, edits, ...options } = edit
    const diff = edits.map(({ oldText, newText }) => replacement(oldText, newText)).join('\n@@\n')
    return editPrompt([shownPath(path, hook.cwd)], diff, options)
  }
  if (tool !== 'write') return permissionPrompt({ ...hook, tool_name: tool === 'bash' ? 'Bash' : tool })
  const { path, ...rest } = input
  return permissionPrompt({ ...hook, tool_name: 'Write', tool_input: { ...rest, file_path: path } })
}

/** The extension hangs up when the terminal has answered. */
function ownEvent(hook: HookPayload): HookEvent | null {
  if (hook.hook_event_name === 'StopFailure')
    return { type: 'ended', outcome: 'failed', message: errorSentence(hook.last_assistant_message ?? '') }
  if (hook.hook_event_name !== 'PermissionRequest') return null
  return {
    type: 'prompt',
    key: '',
    decide: async (ask) => ({ allow: (await ask(promptFor(hook))) === 'allow' }),
  }
}

function readScreen(glance: Glance): Screen {
  const { lines } = glance
  const asks = /↑↓ navigate/.test(footOf(glance, 6))
  // Its input has no sign: it is what lies between the last two rules.
  const bottom = lines.findLastIndex((line) => RULE.test(line))
  const isEmpty = lines[bottom - 1]?.trim() === '' && RULE.test(lines[bottom - 2] ?? '')
  return {
    busy: !asks && /^(── )? ?[\u2800-\u28ff] /m.test(footOf(glance, 8)),
    atPrompt: !asks && isEmpty,
    dialog: asks ? readDialog({ ...glance, lines: lines.slice(0, bottom) }, RULE) : null,
  }
}

export const piProtocol: Protocol = {
  readHook: (payload) => readHook(payload, ownEvent),
  readScreen,
  holdsPrompts: true,
  transcript: { read: readTranscript },
}
