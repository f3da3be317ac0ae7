import { z } from 'zod'
import type { Glance } from '../../../../shared/terminal-host.ts'
import { commandPrompt, editPrompt, toolPrompt } from './permissions.ts'
import type { Hook, HookEvent, Protocol, Screen } from './protocol.ts'
import { footOf, readDialog } from './screens.ts'

const event = <Type extends string, Shape extends z.ZodRawShape>(
  type: Type,
  shape: Shape,
): z.ZodObject<{ type: z.ZodLiteral<Type>; properties: z.ZodObject<Shape> }> =>
  z.object({ type: z.literal(type), properties: z.object(shape) })

const Source = z.object({
  subagent: z.boolean(),
  said: z.string().catch(''),
  properties: z.object({ sessionID: z.string().optional() }),
})
const Event = z.discriminatedUnion('type', [
  event('session.status', { status: z.object({ type: z.string() }) }),
  event('session.error', {
    error: z.object({ name: z.string(), data: z.object({ message: z.string().catch('') }) }),
  }),
  event('permission.asked', {
    id: z.string(),
    permission: z.string(),
    patterns: z.array(z.string()),
    metadata: z.looseObject({ command: z.string().optional(), diff: z.string().optional() }),
  }),
  event('permission.replied', { requestID: z.string() }),
  event('message.updated', {
    info: z.object({
      id: z.string(),
      modelID: z.string(),
      cost: z.number(),
      tokens: z.object({
        input: z.number(),
        output: z.number(),
        reasoning: z.number(),
        cache: z.object({ read: z.number(), write: z.number() }),
      }),
    }),
  }),
])

function toEvent(
  { type, properties }: z.infer<typeof Event>,
  { subagent, said }: z.infer<typeof Source>,
): HookEvent | null {
  if (type === 'permission.replied') return { type: 'answered', key: properties.requestID }
  if (type === 'permission.asked') {
    const { id, permission, patterns, metadata } = properties
    const { command, diff } = metadata
    let prompt = toolPrompt(permission, { for: patterns.join('\n'), ...metadata })
    if (permission === 'bash') prompt = commandPrompt(command ?? patterns.join('\n'))
    else if (diff) prompt = editPrompt(patterns, diff)
    return {
      type: 'prompt',
      key: id,
      decide: async (ask) => ({ response: (await ask(prompt)) === 'allow' ? 'once' : 'reject' }),
    }
  }
  if (type === 'message.updated') {
    const { id, modelID: model, cost, tokens } = properties.info
    const { input, output, reasoning, cache } = tokens
    const record = {
      id,
      model,
      cost,
      input,
      output: output + reasoning,
      cacheRead: cache.read,
      cacheWrite: cache.write,
    }
    return { type: 'usage', record }
  }
  if (subagent) return null
  if (type === 'session.status')
    return properties.status.type === 'idle'
      ? { type: 'ended', outcome: 'finished', message: said }
      : { type: 'tool', doing: '' }
  const { name, data } = properties.error
  return {
    type: 'ended',
    outcome: name === 'MessageAbortedError' ? 'interrupted' : 'failed',
    message: data.message || name,
  }
}

function readHook(payload: unknown): Hook {
  const source = Source.parse(payload)
  const known = Event.safeParse(payload).data
  return {
    sessionId: source.subagent ? undefined : source.properties.sessionID,
    event: known ? toEvent(known, source) : null,
  }
}

function readScreen(glance: Glance): Screen {
  const asks = /enter (confirm|submit)|esc dismiss/.test(footOf(glance, 4))
  const inShellMode = /exit shell mode/.test(footOf(glance, 3))
  return {
    busy: /esc (again to )?interrupt/.test(footOf(glance, 2)),
    atPrompt: /^\s*┃ {2}$/.test(glance.beforeCursor) && !asks && !inShellMode,
    dialog: asks ? readDialog(glance, /△ /) : null,
  }
}

export const opencodeProtocol: Protocol = { readHook, readScreen, holdsPrompts: true }
