// Runs inside Pi: it sends the host hooks in Claude Code's shape, and asks before the tools that the mode guards, which
// Pi by itself never does. It is copied there, so it must import nothing but Node.
import { existsSync, realpathSync } from 'node:fs'
import { request } from 'node:http'
import { dirname, isAbsolute, relative, resolve, sep } from 'node:path'
import { json } from 'node:stream/consumers'

interface Context {
  cwd: string
  signal?: AbortSignal
  sessionManager: { getSessionId: () => string; getSessionFile: () => string | undefined }
  ui: { confirm: (title: string, message: string, options: { signal: AbortSignal }) => Promise<boolean> }
}

interface ToolCall {
  toolName: string
  toolCallId: string
  input: Record<string, unknown>
}

interface Message {
  role: string
  content: string | { text?: string }[]
  stopReason?: string
  errorMessage?: string
}

interface Pi {
  on: <Event>(name: string, handler: (event: Event, context: Context) => unknown) => void
  registerMcpServer?: (name: string, config: object) => void
}

/** `codemode` only calls other tools, each of which comes by here. */
const HARMLESS = /^(read|grep|find|ls|tool_search|codemode|mcp__spinney__\w+)$/
/** A file in these runs code later. */
const GUARDED_FOLDERS = ['.git', '.pi']

const { SPINNEY_AGENT_URL: url, SPINNEY_AGENT_TOKEN: token, SPINNEY_PERMISSION_MODE: mode } = process.env
const headers = { Authorization: `Bearer ${token}` }

/** Empty with no host. Not by `fetch`, which gives up after five minutes, where the user may take longer. */
function report(
  name: string,
  fields: object,
  context: Context,
  signal?: AbortSignal,
): Promise<{ allow?: boolean }> {
  const { cwd, sessionManager: session } = context
  const conversation = { session_id: session.getSessionId(), transcript_path: session.getSessionFile() }
  return new Promise((done) => {
    request(`${url}/hook`, { method: 'POST', headers, agent: false, signal }, (reply) =>
      done((json(reply) as Promise<object>).catch(() => ({}))),
    )
      .on('error', () => done({}))
      .end(JSON.stringify({ hook_event_name: name, cwd, ...conversation, ...fields }))
  })
}

function editsOwnFolder({ toolName, input: { path } }: ToolCall, cwd: string): boolean {
  // Pi expands these signs, and addresses, by itself.
  if (!['edit', 'write'].includes(toolName) || typeof path !== 'string' || /^([~@]|file:)/.test(path))
    return false
  const full = resolve(cwd, path)
  let existing = full
  while (!existsSync(existing) && existing !== dirname(existing)) existing = dirname(existing)
  const inside = relative(realpathSync(cwd), resolve(realpathSync(existing), relative(existing, full)))
  return !isAbsolute(inside) && !inside.split(sep).some((part) => ['..', ...GUARDED_FOLDERS].includes(part))
}

/** In the terminal and in the inbox at once. The first answer counts. */
async function ask(call: ToolCall, tool: object, context: Context): Promise<boolean> {
  const answered = new AbortController()
  const signal = AbortSignal.any([answered.signal, context.signal ?? answered.signal])
  const shown = Object.entries(call.input)
    .map(([name, value]) => `${name}: ${typeof value === 'string' ? value : JSON.stringify(value)}`)
    .join('\n')
    .replace(/[^\P{Cc}\n]/gu, '�')
  const inTerminal = context.ui.confirm(`Allow ${call.toolName}?`, shown, { signal })
  const inInbox = report('PermissionRequest', tool, context, signal).then(({ allow }) => allow ?? inTerminal)
  try {
    return await Promise.race([inTerminal, inInbox])
  } finally {
    answered.abort()
  }
}

function endOf(last: Message | undefined, aborted: boolean): [hook: string, message?: string] {
  if (aborted || last?.stopReason === 'aborted') return ['Interrupt']
  if (last?.stopReason === 'error') return ['StopFailure', last.errorMessage]
  const content = last?.content ?? ''
  return ['Stop', typeof content === 'string' ? content : content.map(({ text = '' }) => text).join('')]
}

export default function spinney(pi: Pi): void {
  let last: Message | undefined
  /** Pi shows one dialog at a time. */
  let asking: Promise<unknown> = Promise.resolve()
  pi.registerMcpServer?.('spinney', { url: `${url}/mcp`, headers, exposure: 'direct' })
  pi.on('before_agent_start', async (_event, context) => {
    last = undefined
    await report('UserPromptSubmit', {}, context)
  })
  pi.on<{ message: Message }>('message_end', ({ message }) => {
    if (message.role === 'assistant') last = message
  })
  pi.on<ToolCall>('tool_call', async (call, context) => {
    const tool = { tool_name: call.toolName, tool_input: call.input }
    await report('PreToolUse', tool, context)
    if (mode === 'bypass' || HARMLESS.test(call.toolName)) return undefined
    if (mode === 'edits' && editsOwnFolder(call, context.cwd)) return undefined
    const allowed = asking.then(() => ask(call, tool, context))
    asking = allowed.catch(() => {})
    return (await allowed) ? undefined : { block: true, reason: 'The user said no.' }
  })
  pi.on<{ aborted?: boolean }>(process.env.SPINNEY_END_EVENT ?? '', async ({ aborted = false }, context) => {
    const [hook, message] = endOf(last, aborted)
    await report(hook, { last_assistant_message: message }, context)
  })
}
