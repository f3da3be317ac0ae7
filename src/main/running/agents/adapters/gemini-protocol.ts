import { z } from 'zod'
import type { Glance } from '../../../../shared/terminal-host.ts'
import { errorSentence, readHook, shownPath, type HookPayload } from './hooks.ts'
import { commandPrompt, editPrompt } from './permissions.ts'
import type { HookEvent, Protocol, Screen, TranscriptEntry } from './protocol.ts'
import { ESCAPE, footOf, readDialog } from './screens.ts'

export const GEMINI_HOOKS = ['SessionStart', 'BeforeAgent', 'BeforeTool', 'Notification', 'AfterAgent']

/** Gemini writes these down as the user's words. */
const OWN_CONTEXT = /<(session|hook)_context>.*?<\/\1_context>/gs

const Tokens = z.number().catch(0)
const Parts = z.array(z.object({ text: z.string().catch('') }))
const Content = z
  .union([z.string(), Parts.transform((parts) => parts.map(({ text }) => text).join(''))])
  .catch('')
const Line = z.discriminatedUnion('type', [
  z.object({
    type: z.literal('gemini'),
    id: z.string(),
    model: z.string(),
    content: Content,
    tokens: z.object({ input: Tokens, output: Tokens, cached: Tokens, thoughts: Tokens }),
  }),
  z.object({ type: z.literal('user'), content: Content }),
  z.object({ type: z.literal('error'), content: z.string() }),
])

function readTranscript(line: unknown): TranscriptEntry {
  const entry = Line.safeParse(line).data
  if (!entry) return {}
  if (entry.type === 'user')
    return { failure: null, said: { by: 'user', text: entry.content.replace(OWN_CONTEXT, '').trim() } }
  if (entry.type === 'error') return { failure: errorSentence(entry.content) }
  const { input, output, cached, thoughts } = entry.tokens
  const tokens = { input: input - cached, output: output + thoughts, cacheRead: cached }
  return {
    said: { by: 'agent', text: entry.content },
    usage: [{ id: entry.id, model: entry.model, ...tokens }],
  }
}

/** For other tools the notification leaves out their arguments, so those lead to the terminal. */
const Request = z.discriminatedUnion('type', [
  z.object({ type: z.literal('exec'), command: z.string() }),
  z.object({ type: z.literal('edit'), filePath: z.string(), fileDiff: z.string() }),
])

function promptEvent({ hook_event_name: name, details, cwd }: HookPayload): HookEvent | null {
  const request = name === 'Notification' && Request.safeParse(details).data
  if (!request) return null
  const prompt =
    request.type === 'exec'
      ? commandPrompt(request.command)
      : editPrompt([shownPath(request.filePath, cwd)], request.fileDiff.replace(/^[^]*?^(?=@@)/m, ''))
  return { type: 'asking', prompt }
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
  readHook: (payload) => readHook(payload, promptEvent),
  readScreen,
  holdsPrompts: false,
  promptsEarly: true,
  transcript: { read: readTranscript },
}
