import { join } from 'node:path'
import { z } from 'zod'
import type { Glance } from '../../../../shared/terminal-host.ts'
import { ALLOW_OR_DENY } from '../../inbox/index.ts'
import { describeTool, readHook, type HookPayload } from './hooks.ts'
import type { HookEvent, Protocol, Screen, TranscriptEntry } from './protocol.ts'
import { ESCAPE, footOf, readDialog } from './screens.ts'

export const CLAUDE_HOOKS = [
  'UserPromptSubmit',
  'PreToolUse',
  'PermissionRequest',
  'PostToolUse',
  'Stop',
  'StopFailure',
]
const CTRL_S = '\x13'

const Questions = z.array(
  z.object({
    question: z.string(),
    options: z.array(z.object({ label: z.string(), description: z.string().catch('') })),
  }),
)

const Tokens = z.number().catch(0)
const Line = z.discriminatedUnion('type', [
  z.object({
    type: z.literal('assistant'),
    isApiErrorMessage: z.boolean().optional(),
    message: z.object({
      id: z.string(),
      model: z.string(),
      content: z.array(z.object({ text: z.string().optional() })),
      usage: z.object({
        input_tokens: Tokens,
        output_tokens: Tokens,
        cache_read_input_tokens: Tokens,
        cache_creation_input_tokens: Tokens,
      }),
    }),
  }),
  /** Written as it exits, for the whole conversation so far. */
  z.object({
    type: z.literal('cost-state'),
    sessionId: z.string(),
    modelUsage: z.record(z.string(), z.object({ costUSD: z.number() })),
  }),
])

function readTranscript(line: unknown): TranscriptEntry {
  const entry = Line.safeParse(line).data
  if (!entry) return {}
  if (entry.type === 'cost-state') {
    const costs = Object.entries(entry.modelUsage)
    return {
      usage: costs.map(([model, { costUSD }]) => ({
        id: `${entry.sessionId}:${model}`,
        model,
        cost: costUSD,
      })),
    }
  }
  const { id, model, content, usage } = entry.message
  if (entry.isApiErrorMessage) return { failure: content[0]?.text ?? 'API error' }
  if (model === '<synthetic>') return {}
  const { input_tokens: input, output_tokens: output } = usage
  const cache = { cacheRead: usage.cache_read_input_tokens, cacheWrite: usage.cache_creation_input_tokens }
  return { failure: null, usage: [{ id, model, input, output, ...cache }] }
}

/** All that the tool was given, with text as it is. */
function showInput({ tool_input: { description, ...input } }: HookPayload): string {
  const entries = Object.entries(input)
  const text = (value: unknown): string => (typeof value === 'string' ? value : JSON.stringify(value))
  return entries
    .map(([name, value]) => (entries.length === 1 ? text(value) : `${name}: ${text(value)}`))
    .join('\n')
}

function promptEvent(hook: HookPayload): HookEvent | null {
  // The request has no id of its own.
  const key = JSON.stringify([hook.tool_name, hook.tool_input.questions ?? hook.tool_input])
  if (hook.hook_event_name === 'PostToolUse') return { type: 'answered', key }
  if (hook.hook_event_name !== 'PermissionRequest') return null
  const reply = (decision: object): object => ({
    hookSpecificOutput: { hookEventName: 'PermissionRequest', decision },
  })
  const questions =
    hook.tool_name === 'AskUserQuestion' && Questions.safeParse(hook.tool_input.questions).data
  return {
    type: 'prompt',
    key,
    async decide(ask) {
      if (!questions) {
        const title = `Wants to ${describeTool(hook)}`
        const answer = await ask({
          kind: 'permission',
          title,
          detail: showInput(hook),
          choices: ALLOW_OR_DENY,
        })
        return reply(
          answer === 'allow' ? { behavior: 'allow' } : { behavior: 'deny', message: 'The user said no.' },
        )
      }
      const answers: Record<string, string> = {}
      for (const { question, options } of questions) {
        const choices = options.map(({ label }) => ({ id: label, label }))
        const detail = options.map(({ label, description }) => `${label}: ${description}`).join('\n')
        answers[question] = await ask({ kind: 'question', title: question, detail, choices, freeText: true })
      }
      return reply({ behavior: 'allow', updatedInput: { ...hook.tool_input, answers } })
    },
  }
}

function readScreen(glance: Glance): Screen {
  const { title, lines, beforeCursor } = glance
  const hasInput = lines.some((line, row) => line.startsWith('❯') && lines[row - 1]?.startsWith('─'))
  // While something is typed, a dialog shows above the input, and takes no keys.
  const aboveInput = hasInput ? lines.findLastIndex((line) => /^ +Send or clear your message/.test(line)) : -1
  const asks =
    aboveInput > 0 ||
    (!hasInput && /esc to cancel|enter to (confirm|select|continue)/i.test(footOf(glance, 2)))
  const above = aboveInput > 0 ? { ...glance, lines: lines.slice(0, aboveInput) } : glance
  const forPermission = /Do you want to[^]*❯ 1\. Yes/.test(footOf(glance, 8))
  return {
    busy: /^[◐◑◒◓\u2800-\u28ff]/.test(title) || /esc to interrupt/.test(footOf(glance, 1)),
    atPrompt: hasInput && /^❯\s$/.test(beforeCursor),
    dialog: asks
      ? { ...readDialog(above, /^─{9}/), keys: forPermission ? { allow: '1', deny: ESCAPE } : undefined }
      : null,
    stashKey: hasInput ? CTRL_S : undefined,
  }
}

export const claudeProtocol: Protocol = {
  readHook: (payload) => readHook(payload, promptEvent),
  readScreen,
  holdsPrompts: true,
  startsWithoutTools: true,
  transcript: {
    read: readTranscript,
    subagentFolder: (path) => join(path.replace(/\.jsonl$/, ''), 'subagents'),
  },
}
