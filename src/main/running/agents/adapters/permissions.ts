// Puts what a tool was given into a prompt. Nothing that it will act on is left out.
import { structuredPatch } from 'diff'
import { count } from '../../../../shared/text.ts'
import { ALLOW_OR_DENY } from '../../inbox/index.ts'
import type { Prompt } from './protocol.ts'

/** A longer command would be cut in a title, whose reader could take the start for the whole. */
const MOST_IN_A_TITLE = 80

type ToolInput = Record<string, unknown>

const permission = (wants: string, detail: string): Prompt => ({
  kind: 'permission',
  title: `Wants to ${wants}`,
  detail,
  choices: ALLOW_OR_DENY,
})

function listed(input: ToolInput): string {
  return Object.entries(input)
    .map(([name, value]) => `${name}: ${typeof value === 'string' ? value : JSON.stringify(value, null, 2)}`)
    .join('\n')
}

const joined = (...parts: string[]): string => parts.filter(Boolean).join('\n\n')

/** `options` are the tool's other arguments, such as one that leaves the sandbox. */
export function commandPrompt(command: string, options: ToolInput = {}): Prompt {
  const lines = command.trim().split(/\r\n?|\n/).length
  const long = lines > 1 ? `a command of ${count(lines, 'line')}` : 'a long command'
  const named = lines === 1 && command.length <= MOST_IN_A_TITLE ? command.trim() : long
  return permission(`run ${named}`, joined(command, listed(options)))
}

export function editPrompt(paths: string[], diff: string, options: ToolInput = {}): Prompt {
  const files = paths.length === 1 ? paths.join() : count(paths.length, 'file')
  return { ...permission(`edit ${files}`, joined(diff.replace(/\n$/, ''), listed(options))), format: 'diff' }
}

export function toolPrompt(tool: string, input: ToolInput): Prompt {
  return permission(`use ${tool}`, listed(input))
}

/** Both texts whole, with each line marked as kept, removed or added. */
export function replacement(before: string, after: string): string {
  const limits = { context: Infinity, maxEditLength: 2000 }
  const ended = (text: string): string => text && text.replace(/\n?$/, '\n')
  const lines = structuredPatch('', '', ended(before), ended(after), '', '', limits)?.hunks[0]?.lines
  return lines?.join('\n') ?? [marked('-', before), marked('+', after)].filter(Boolean).join('\n')
}

export function marked(sign: '+' | '-', text: string): string {
  return (
    text &&
    text
      .replace(/\n$/, '')
      .split('\n')
      .map((line) => sign + line)
      .join('\n')
  )
}

export function withNote(prompt: Prompt, sentence: string): Prompt {
  return { ...prompt, note: [prompt.note, sentence].filter(Boolean).join(' ') }
}
