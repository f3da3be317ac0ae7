import { homedir } from 'node:os'
import { join, resolve } from 'node:path'
import { z } from 'zod'
import type { Glance } from '../../../../shared/terminal-host.ts'
import { errorSentence, readHook as readUsualHook, shownPath, type HookPayload } from './hooks.ts'
import { commandPrompt, editPrompt } from './permissions.ts'
import type { Hook, HookEvent, Protocol, Screen, TranscriptEntry } from './protocol.ts'
import { ESCAPE, footOf, readDialog } from './screens.ts'

/** Under these names it sends them in the shape that Claude Code does. */
export const COPILOT_HOOKS = [
  'SessionStart',
  'UserPromptSubmit',
  'PreToolUse',
  'PostToolUse',
  'PostToolUseFailure',
  'Stop',
  'ErrorOccurred',
]

const Tokens = z.number().catch(0)
const Source = z.object({ id: z.string(), agentId: z.string().optional() })
const Line = z.discriminatedUnion('type', [
  Source.extend({
    type: z.enum(['user.message', 'assistant.message']),
    data: z.object({ content: z.string() }),
  }),
  Source.extend({ type: z.literal('session.error'), data: z.object({ message: z.string() }) }),
  Source.extend({
    type: z.literal('session.usage_record'),
    data: z.object({
      usage: z.object({
        model: z.string(),
        inputTokens: Tokens,
        outputTokens: Tokens,
        cacheReadTokens: Tokens,
        cacheWriteTokens: Tokens,
      }),
    }),
  }),
])

function readTranscript(line: unknown): TranscriptEntry {
  const entry = Line.safeParse(line).data
  if (!entry) return {}
  if (entry.type === 'session.usage_record') {
    const { model, inputTokens, outputTokens: output, ...cache } = entry.data.usage
    const { cacheReadTokens: cacheRead, cacheWriteTokens: cacheWrite } = cache
    const input = Math.max(0, inputTokens - cacheRead - cacheWrite)
    return { usage: [{ id: entry.id, model, input, output, cacheRead, cacheWrite }] }
  }
  if (entry.agentId) return {}
  if (entry.type === 'session.error') return { failure: entry.data.message }
  const by = entry.type === 'user.message' ? 'user' : 'agent'
  return { failure: null, said: { by, text: entry.data.content } }
}

/** This one hook has a shape of its own. */
const Request = z.object({
  hookName: z.literal('permissionRequest'),
  cwd: z.string(),
  toolInput: z.union([
    z.looseObject({ command: z.string() }),
    z.looseObject({ file_path: z.string(), diff: z.string() }),
  ]),
})
const Failure = z.object({
  hook_event_name: z.literal('ErrorOccurred'),
  error_context: z.literal('model_call'),
  recoverable: z.literal(false),
  error: z.object({ message: z.string() }),
})

function askingEvent({ toolInput, cwd }: z.infer<typeof Request>): HookEvent {
  if (typeof toolInput.command === 'string') {
    const { command, ...options } = toolInput
    return { type: 'asking', key: command, prompt: commandPrompt(command, options) }
  }
  const { file_path: path, diff, ...options } = toolInput
  const hunks = String(diff).replace(/^[^]*?^(?=@@)/m, '')
  const prompt = editPrompt([shownPath(String(path), cwd)], hunks, options)
  return { type: 'asking', key: resolve(cwd, String(path)), prompt }
}

function answeredEvent({
  hook_event_name: name,
  tool_input: input,
  cwd = '',
}: HookPayload): HookEvent | null {
  if (!name.startsWith('PostToolUse')) return null
  if (typeof input.path === 'string') return { type: 'answered', key: resolve(cwd, input.path) }
  return typeof input.command === 'string' ? { type: 'answered', key: input.command } : null
}

function readHook(payload: unknown): Hook {
  const request = Request.safeParse(payload).data
  if (request) return { cwd: request.cwd, event: askingEvent(request) }
  if (!z.object({ hook_event_name: z.string() }).safeParse(payload).success) return { event: null }
  const failure = Failure.safeParse(payload).data
  if (!failure) return readUsualHook(payload, answeredEvent)
  return { event: { type: 'ended', outcome: 'failed', message: errorSentence(failure.error.message) } }
}

function readScreen(glance: Glance): Screen {
  const asks = /^│.*esc to (cancel|decline)/im.test(footOf(glance, 3))
  // It also asks about paths and addresses, of which no hook has told.
  const asksToAct = /Do you want to (run this command|create |edit |update )[^]*1\. Yes *│/.test(
    footOf(glance, 12),
  )
  return {
    busy: !asks && /^ \S .*\besc\b/.test(footOf(glance, 1)),
    atPrompt: !asks && glance.beforeCursor === '❯ ',
    dialog: asks
      ? { ...readDialog(glance, /^╭/), keys: asksToAct ? { allow: '1', deny: ESCAPE } : undefined }
      : null,
  }
}

export const copilotProtocol: Protocol = {
  readHook,
  readScreen,
  holdsPrompts: false,
  briefingAnswer: (additionalContext) => ({ additionalContext }),
  transcript: {
    read: readTranscript,
    pathOf: (sessionId, env) =>
      join(env.COPILOT_HOME ?? join(homedir(), '.copilot'), 'session-state', sessionId, 'events.jsonl'),
  },
}
