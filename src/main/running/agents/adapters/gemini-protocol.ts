import { z } from 'zod'
import type { Glance } from '../../../../shared/terminal-host.ts'
import { errorSentence, readHook } from './hooks.ts'
import type { Protocol, Screen, TranscriptEntry } from './protocol.ts'
import { ESCAPE, footOf, readDialog } from './screens.ts'

export const GEMINI_HOOKS = ['SessionStart', 'BeforeAgent', 'BeforeTool', 'AfterAgent']

const Tokens = z.number().catch(0)
const Line = z.discriminatedUnion('type', [
  z.object({
    type: z.literal('gemini'),
    id: z.string(),
    model: z.string(),
    tokens: z.object({ input: Tokens, output: Tokens, cached: Tokens, thoughts: Tokens }),
  }),
  z.object({ type: z.literal('user') }),
  z.object({ type: z.literal('error'), content: z.string() }),
])

function readTranscript(line: unknown): TranscriptEntry {
  const entry = Line.safeParse(line).data
  if (!entry) return {}
  if (entry.type === 'user') return { failure: null }
  if (entry.type === 'error') return { failure: errorSentence(entry.content) }
  const { input, output, cached, thoughts } = entry.tokens
  const tokens = { input: input - cached, output: output + thoughts, cacheRead: cached }
  return { usage: [{ id: entry.id, model: entry.model, ...tokens }] }
}

function readScreen(glance: Glance): Screen {
  const atPrompt = /^ [>*] $/.test(glance.beforeCursor)
  const asks = glance.title.startsWith('✋') || (!atPrompt && /│ ● \d\. /.test(footOf(glance, 8)))
  const keys = /1\. Allow once/.test(footOf(glance, 8)) ? { allow: '1', deny: ESCAPE } : undefined
  return {
    busy: /^[✦⏲]/.test(glance.title),
    atPrompt: atPrompt && !asks,
    dialog: asks ? { ...readDialog(glance, /^ ?╭/), keys } : null,
  }
}

export const geminiProtocol: Protocol = {
  readHook,
  readScreen,
  holdsPrompts: false,
  promptsEarly: true,
  transcript: { read: readTranscript },
}
