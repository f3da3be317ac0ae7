// The three wire formats that the vendors' programs speak, as far as the scripts need them.

export type Reply =
  | { say: string }
  /** `ask` makes Codex request approval; the others decide that themselves. */
  | { shell: string; ask?: boolean }
  /** One of Spinney's MCP tools. */
  | { tool: string; input?: object }
  /** One of the program's own tools, by its own name. */
  | { native: string; input: object }
  /** Codex's way to edit files. */
  | { patch: string }
  | { error: string; status?: number; headers?: Record<string, string>; fields?: object }

export interface Message {
  role: 'user' | 'tool' | 'other'
  text: string
}

/** What every response claims to have used. */
export const TOKENS = { input: 100, output: 10 }

type Spoken = Exclude<Reply, { error: string }>

interface Protocol {
  /** Undefined for a side call, such as one for a title. */
  conversation: (request) => Message[] | undefined
  frames: (reply: Spoken, id: string, request) => { type?: string }[]
}

function textOf(content): string {
  return typeof content === 'string' ? content : (content ?? []).map((part) => part.text ?? '').join('\n')
}

function anthropicCall(reply: Exclude<Spoken, { say: string }>, tools: { name: string }[]) {
  const named = (pattern: RegExp) => tools.find(({ name }) => pattern.test(name))?.name ?? 'missing'
  if ('shell' in reply)
    return {
      name: named(/^(bash|shell|run_shell_command)$/i),
      input: { command: reply.shell, description: 'Run it' },
    }
  const name = 'tool' in reply ? named(new RegExp(`spinney[_-]+${reply.tool}$`)) : reply.native
  return { name, input: reply.input ?? {} }
}

const anthropic: Protocol = {
  conversation: ({ tools, messages }) =>
    tools?.length > 0
      ? messages.flatMap(({ role, content }) =>
          (typeof content === 'string' ? [{ text: content }] : content).map((block) =>
            block.type === 'tool_result'
              ? { role: 'tool', text: textOf(block.content) }
              : { role: role === 'user' ? 'user' : 'other', text: block.text ?? '' },
          ),
        )
      : undefined,
  frames(reply, id, { model, tools }) {
    const call = 'say' in reply ? null : anthropicCall(reply, tools)
    const usage = { input_tokens: TOKENS.input, output_tokens: 1 }
    return [
      {
        type: 'message_start',
        message: { id, type: 'message', role: 'assistant', model, content: [], usage },
      },
      {
        type: 'content_block_start',
        index: 0,
        content_block: call
          ? { type: 'tool_use', id: `toolu_${id}`, name: call.name, input: {} }
          : { type: 'text', text: '' },
      },
      {
        type: 'content_block_delta',
        index: 0,
        delta: call
          ? { type: 'input_json_delta', partial_json: JSON.stringify(call.input) }
          : { type: 'text_delta', text: reply.say },
      },
      { type: 'content_block_stop', index: 0 },
      {
        type: 'message_delta',
        delta: { stop_reason: call ? 'tool_use' : 'end_turn' },
        usage: { output_tokens: TOKENS.output },
      },
      { type: 'message_stop' },
    ]
  },
}

function responsesItem(reply: Spoken, id: string) {
  if ('say' in reply)
    return { type: 'message', role: 'assistant', id, content: [{ type: 'output_text', text: reply.say }] }
  if ('patch' in reply)
    return { type: 'custom_tool_call', call_id: id, name: 'apply_patch', input: reply.patch }
  const call = (name: string, input = {}) => ({
    type: 'function_call',
    call_id: id,
    name,
    arguments: JSON.stringify(input),
  })
  if ('tool' in reply) return { ...call(reply.tool, reply.input), namespace: 'mcp__spinney' }
  if ('native' in reply) return call(reply.native, reply.input)
  const escalation = reply.ask ? { sandbox_permissions: 'require_escalated', justification: 'May I?' } : {}
  return call('exec_command', { cmd: reply.shell, ...escalation })
}

const responses: Protocol = {
  conversation: ({ input, text }) =>
    text?.format
      ? undefined
      : input.map((item) =>
          item.type?.endsWith('_call_output')
            ? { role: 'tool', text: textOf(item.output) }
            : { role: item.role === 'user' ? 'user' : 'other', text: textOf(item.content) },
        ),
  frames(reply, id) {
    const { input, output } = TOKENS
    const usage = { input_tokens: input, output_tokens: output, total_tokens: input + output }
    return [
      { type: 'response.created', response: { id } },
      { type: 'response.output_item.done', item: responsesItem(reply, `item_${id}`) },
      { type: 'response.completed', response: { id, usage } },
    ]
  },
}

function geminiPart(reply: Spoken) {
  if ('say' in reply) return { text: reply.say }
  if ('shell' in reply) return { functionCall: { name: 'run_shell_command', args: { command: reply.shell } } }
  return {
    functionCall: {
      name: 'tool' in reply ? `mcp_spinney_${reply.tool}` : reply.native,
      args: reply.input ?? {},
    },
  }
}

const gemini: Protocol = {
  conversation: ({ contents }) =>
    contents.flatMap(({ role, parts }) =>
      parts.map((part) =>
        part.functionResponse
          ? { role: 'tool', text: JSON.stringify(part.functionResponse.response) }
          : { role: role === 'user' ? 'user' : 'other', text: part.text ?? '' },
      ),
    ),
  frames: (reply) => [
    {
      candidates: [{ content: { role: 'model', parts: [geminiPart(reply)] }, finishReason: 'STOP' }],
      usageMetadata: {
        promptTokenCount: TOKENS.input,
        candidatesTokenCount: TOKENS.output,
        totalTokenCount: TOKENS.input + TOKENS.output,
      },
    },
  ],
}

export function protocolFor(url: string): Protocol | undefined {
  if (/\/messages(\?|$)/.test(url)) return anthropic
  if (url.endsWith('/responses')) return responses
  return url.includes(':streamGenerateContent') ? gemini : undefined
}
