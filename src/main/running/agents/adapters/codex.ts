import { z } from 'zod'
import { PERMISSION_MODES } from '../../../../shared/methods/agents.ts'
import type { Glance } from '../../../../shared/terminal-host.ts'
import { option, PATIENCE_SECONDS, type Adapter, type Screen, type TranscriptEntry } from './adapter.ts'
import { trustFor } from './codex-trust.ts'
import { errorSentence, readHook } from './hooks.ts'
import { ESCAPE, footOf, readDialog } from './screens.ts'

const MODES = {
  ask: ['--ask-for-approval=on-request'],
  edits: ['--ask-for-approval=on-request', '--sandbox=workspace-write'],
  bypass: ['--dangerously-bypass-approvals-and-sandbox'],
}
/** Not PermissionRequest: while that hook waits, Codex shows no dialog, and the terminal could not answer. */
const HOOKS = ['SessionStart', 'UserPromptSubmit', 'PreToolUse', 'Stop', 'Interrupt']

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

const asConfig = (pairs: string[]): string[] => pairs.flatMap((pair) => ['-c', pair])

export const codex: Adapter = {
  name: 'codex',
  label: 'Codex',
  program: 'codex',
  install: 'npm install -g @openai/codex',
  models: [],
  permissionModes: PERMISSION_MODES,
  async launch(request) {
    const { task, model, mode, sessionId, url, hookCommand } = request
    const hooks = asConfig(
      HOOKS.map(
        (name) => `hooks.${name}=[{hooks=[{type="command",command=${JSON.stringify(hookCommand)}}]}]`,
      ),
    )
    const trust = await trustFor(hooks, request)
    const server = [
      `url="${url}/mcp"`,
      'bearer_token_env_var="SPINNEY_AGENT_TOKEN"',
      'default_tools_approval_mode="approve"',
      `tool_timeout_sec=${PATIENCE_SECONDS}`,
    ]
    const args = [
      ...(sessionId ? ['resume'] : []),
      // Its daemon would outlive the terminal, and serve other agents with this one's variables.
      '--no-daemon',
      ...MODES[mode],
      ...option('--model', model),
      ...asConfig(server.map((pair) => `mcp_servers.spinney.${pair}`)),
      ...(trust ? [...hooks, ...asConfig([`hooks.state=${trust}`])] : []),
      '--',
      ...[sessionId ?? '', task].filter(Boolean),
    ]
    return { args, hooked: trust !== null }
  },
  protocol: { readHook, readScreen, holdsPrompts: false, transcript: { read: readTranscript } },
}
