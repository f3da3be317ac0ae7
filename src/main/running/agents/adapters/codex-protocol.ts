import { z } from 'zod'
import type { Glance } from '../../../../shared/terminal-host.ts'
import { errorSentence, readHook } from './hooks.ts'
import type { Protocol, Screen, TranscriptEntry } from './protocol.ts'
import { ESCAPE, footOf, readDialog } from './screens.ts'

export const CODEX_HOOKS = ['SessionStart', 'UserPromptSubmit', 'PreToolUse', 'Stop', 'Interrupt']

const Tokens = z.number().catch(0)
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
    payload: z.object({
      type: z.enum(['task_started', 'task_complete']),
      error: z.object({ message: z.string() }).nullish(),
    }),
  }),
])

function readTranscript(line: unknown): TranscriptEntry {
  const entry = Line.safeParse(line).data
  if (!entry) return {}
  // An API error fires no hook, and is told only here.
  if (entry.type === 'event_msg')
    return { failure: entry.payload.error ? errorSentence(entry.payload.error.message) : null }
  const { response_id: id, model, usage } = entry.payload
  const cacheRead = usage.cached_input_tokens
  return {
    usage: [{ id, model, input: usage.input_tokens - cacheRead, output: usage.output_tokens, cacheRead }],
  }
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
  readHook,
  readScreen,
  holdsPrompts: false,
  transcript: { read: readTranscript },
}
