import { join } from 'node:path'
import { z } from 'zod'
import type { Glance } from '../../../../shared/terminal-host.ts'
import { promptEvent } from './claude-prompts.ts'
import { readHook } from './hooks.ts'
import type { Exchange, Protocol, Screen, TranscriptEntry } from './protocol.ts'
import { footOf, readDialog } from './screens.ts'

export const CLAUDE_HOOKS = [
  'UserPromptSubmit',
  'PreToolUse',
  'PermissionRequest',
  'PostToolUse',
  'Stop',
  'StopFailure',
]
const CTRL_S = '\x13'

const Tokens = z.number().catch(0)
const Blocks = z.array(z.object({ text: z.string().optional() }))
const Line = z.discriminatedUnion('type', [
  z.object({
    type: z.literal('assistant'),
    isApiErrorMessage: z.boolean().optional(),
    quotaLimits: z.object({ resetsAt: z.number() }).optional().catch(undefined),
    message: z.object({
      id: z.string(),
      model: z.string(),
      content: Blocks,
      usage: z.object({
        input_tokens: Tokens,
        output_tokens: Tokens,
        cache_read_input_tokens: Tokens,
        cache_creation_input_tokens: Tokens,
      }),
    }),
  }),
  z.object({
    type: z.literal('user'),
    /** The program's own words, and not the user's. */
    isMeta: z.boolean().optional(),
    message: z.object({ content: z.union([z.string(), Blocks]) }),
  }),
  /** Written as it exits, for the whole conversation so far. */
  z.object({
    type: z.literal('cost-state'),
    sessionId: z.string(),
    modelUsage: z.record(z.string(), z.object({ costUSD: z.number() })),
  }),
])

function saidBy(by: Exchange['by'], content: string | z.infer<typeof Blocks>): Exchange {
  return { by, text: typeof content === 'string' ? content : content.map(({ text = '' }) => text).join('') }
}

function readTranscript(line: unknown): TranscriptEntry {
  const entry = Line.safeParse(line).data
  if (!entry) return {}
  if (entry.type === 'user') return entry.isMeta ? {} : { said: saidBy('user', entry.message.content) }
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
  if (entry.isApiErrorMessage)
    return {
      failure: content[0]?.text ?? 'API error',
      resetsAt: entry.quotaLimits && entry.quotaLimits.resetsAt * 1000,
    }
  if (model === '<synthetic>') return {}
  const { input_tokens: input, output_tokens: output } = usage
  const cache = { cacheRead: usage.cache_read_input_tokens, cacheWrite: usage.cache_creation_input_tokens }
  return { failure: null, said: saidBy('agent', content), usage: [{ id, model, input, output, ...cache }] }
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
  return {
    busy: /^[◐◑◒◓\u2800-\u28ff]/.test(title) || /esc to interrupt/.test(footOf(glance, 1)),
    atPrompt: hasInput && /^❯\s$/.test(beforeCursor),
    dialog: asks ? readDialog(above, /^[─▔]{9}/) : null,
    waitsForReset: /Continuing automatically at/.test(footOf(glance, 3)),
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
