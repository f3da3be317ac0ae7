import { z } from 'zod'
import type { Glance } from '../../../../shared/terminal-host.ts'
import { errorSentence, readHook, shownPath, usualPrompt, type HookPayload } from './hooks.ts'
import { editPrompt } from './permissions.ts'
import type { HookEvent, Protocol, Screen, TranscriptEntry } from './protocol.ts'
import { ESCAPE, footOf, readDialog } from './screens.ts'

export const CODEX_HOOKS = [
  'SessionStart',
  'UserPromptSubmit',
  'PreToolUse',
  'PermissionRequest',
  'PostToolUse',
  'Stop',
  'Interrupt',
]

const Tokens = z.number().catch(0)
const Window = z.object({ used_percent: z.number(), resets_at: z.number() }).nullish().catch(null)
const Line = z.discriminatedUnion('type', [
  z.object({
    type: z.literal('token_usage_record'),
    payload: z.object({
      response_id: z.string(),
      model: z.string(),
      usage: z.object({ input_tokens: Tokens, cached_input_tokens: Tokens, output_tokens: Tokens }),
    }),
  }),
  z.object({
    type: z.literal('event_msg'),
    payload: z.discriminatedUnion('type', [
      z.object({
        type: z.enum(['task_started', 'task_complete']),
        error: z.object({ message: z.string() }).nullish(),
      }),
      z.object({
        type: z.literal('token_count'),
        rate_limits: z.object({ primary: Window, secondary: Window }),
      }),
    ]),
  }),
  z.object({
    type: z.literal('response_item'),
    payload: z.object({
      role: z.enum(['user', 'assistant']),
      content: z.array(z.object({ text: z.string().catch('') })),
    }),
  }),
])
/** Codex puts its own context in the user's mouth. */
const OWN_CONTEXT = /^(<[a-z_]+>[^]*<\/[a-z_]+>\s*$|# AGENTS\.md instructions)/

function readTranscript(line: unknown): TranscriptEntry {
  const entry = Line.safeParse(line).data
  if (!entry) return {}
  if (entry.type === 'response_item') {
    const { role, content } = entry.payload
    const parts = content.map(({ text }) => text).filter((text) => !OWN_CONTEXT.test(text))
    return { said: { by: role === 'user' ? 'user' : 'agent', text: parts.join('') } }
  }
  if (entry.type === 'event_msg') {
    const { payload } = entry
    // An API error fires no hook, and is told only here.
    if (payload.type !== 'token_count')
      return { failure: payload.error ? errorSentence(payload.error.message) : null }
    const resets = Object.values(payload.rate_limits).flatMap((window) =>
      window && window.used_percent >= 100 ? [window.resets_at * 1000] : [],
    )
    return resets.length > 0 ? { resetsAt: Math.max(...resets) } : {}
  }
  const { response_id: id, model, usage } = entry.payload
  const cacheRead = usage.cached_input_tokens
  return {
    usage: [{ id, model, input: usage.input_tokens - cacheRead, output: usage.output_tokens, cacheRead }],
  }
}

/** The hook is not kept waiting for the answer: Codex would show no dialog meanwhile, and the terminal could not answer. */
function promptEvent(hook: HookPayload): HookEvent | null {
  const { command } = hook.tool_input
  const key = JSON.stringify([hook.tool_name, typeof command === 'string' ? command.trim() : hook.tool_input])
  if (hook.hook_event_name === 'PostToolUse') return { type: 'answered', key }
  if (hook.hook_event_name !== 'PermissionRequest') return null
  if (hook.tool_name !== 'apply_patch' || typeof command !== 'string')
    return { type: 'asking', key, prompt: usualPrompt(hook) }
  const paths = [...command.matchAll(/^\s*\*\*\* (?:\w+ File|Move to): (.+)$/gm)].map(([, path = '']) =>
    shownPath(path, hook.cwd),
  )
  return { type: 'asking', key, prompt: editPrompt([...new Set(paths)], command) }
}

function readScreen(glance: Glance): Screen {
  const atPrompt =
    glance.beforeCursor === '› ' && !glance.lines.some((line) => line.trim() === 'Resuming session…')
  const asks =
    glance.title.includes('Action Required') || /enter.{0,8} (confirm|continue)/i.test(footOf(glance, 2))
  const keys = /1\. Yes.*\(y\)/.test(footOf(glance, 12)) ? { allow: 'y', deny: ESCAPE } : undefined
  return {
    busy: /^[\u2800-\u28ff]/.test(glance.title) || /esc to interrupt\)/.test(footOf(glance, 7)),
    atPrompt: atPrompt && !asks,
    dialog: asks ? { ...readDialog(glance, /^ {2}(Would you like|Folder access)/), keys } : null,
  }
}

export const codexProtocol: Protocol = {
  readHook: (payload) => readHook(payload, promptEvent),
  readScreen,
  holdsPrompts: false,
  transcript: { read: readTranscript },
}
