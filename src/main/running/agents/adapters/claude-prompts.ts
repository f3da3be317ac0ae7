// What Claude Code asks through its PermissionRequest hook, and the replies that it takes.
import { existsSync } from 'node:fs'
import { resolve } from 'node:path'
import { z } from 'zod'
import { shownPath, usualPrompt, type HookPayload } from './hooks.ts'
import { editPrompt, marked, replacement, withNote } from './permissions.ts'
import type { HookEvent, Prompt } from './protocol.ts'

type Ask = (prompt: Prompt) => Promise<string>

const Questions = z.array(
  z.object({
    question: z.string(),
    multiSelect: z.boolean().catch(false),
    options: z.array(z.object({ label: z.string(), description: z.string().catch('') })),
  }),
)
const Edit = z.looseObject({
  file_path: z.string(),
  old_string: z.string(),
  new_string: z.string(),
  replace_all: z.boolean().catch(false),
})
const Write = z.looseObject({ file_path: z.string(), content: z.string() })

const denial = (message: string): object => ({ behavior: 'deny', message })

export function permissionPrompt(hook: HookPayload): Prompt {
  const edit = hook.tool_name === 'Edit' && Edit.safeParse(hook.tool_input).data
  if (edit) {
    const {
      file_path: path,
      old_string: before,
      new_string: after,
      replace_all: everywhere,
      ...options
    } = edit
    const prompt = editPrompt([shownPath(path, hook.cwd)], replacement(before, after), options)
    return everywhere ? withNote(prompt, 'It changes every place in the file that has this text.') : prompt
  }
  const write = hook.tool_name === 'Write' && Write.safeParse(hook.tool_input).data
  if (!write) return usualPrompt(hook)
  const { file_path: path, content, ...options } = write
  const prompt = editPrompt([shownPath(path, hook.cwd)], marked('+', content), options)
  const exists = existsSync(resolve(hook.cwd ?? '', path))
  return withNote(prompt, exists ? 'This replaces all that the file holds now.' : 'The file is new.')
}

async function decidePermission(hook: HookPayload, ask: Ask): Promise<object> {
  return (await ask(permissionPrompt(hook))) === 'allow' ? { behavior: 'allow' } : denial('The user said no.')
}

async function decidePlan({ tool_input: input }: HookPayload, ask: Ask): Promise<object> {
  const { plan } = input
  const written = typeof plan === 'string' && plan.trim() !== ''
  const answer = await ask({
    kind: 'plan',
    title: written ? 'Has a plan for you to approve' : 'Wants to stop planning, and has written no plan',
    detail: written ? plan : '',
    format: 'markdown',
    choices: [
      { id: 'allow', label: written ? 'Approve the plan' : 'Allow' },
      { id: 'deny', label: 'Keep planning' },
    ],
    freeText: true,
  })
  // Without the input it takes the answer for none, and goes on waiting in its terminal.
  if (answer === 'allow') return { behavior: 'allow', updatedInput: input }
  return denial(
    `The user has not approved the plan. Keep planning.${answer === 'deny' ? '' : ` They say: ${answer}`}`,
  )
}

async function decideQuestions(hook: HookPayload, ask: Ask): Promise<object> {
  const questions = Questions.safeParse(hook.tool_input.questions).data
  if (!questions) return decidePermission(hook, ask)
  const answers: Record<string, string> = {}
  for (const { question, options, multiSelect } of questions) {
    const described = options
      .filter(({ description }) => description)
      .map(({ label, description }) => `- **${label}**: ${description}`)
    const fitsTitle = question.length <= 100 && !question.includes('\n')
    answers[question] = await ask({
      kind: 'question',
      title: question,
      detail: [fitsTitle ? '' : `${question}\n`, ...described].filter(Boolean).join('\n'),
      format: 'markdown',
      choices: options.map(({ label }) => ({ id: label, label })),
      freeText: true,
      multiple: multiSelect,
    })
  }
  return { behavior: 'allow', updatedInput: { ...hook.tool_input, answers } }
}

export function promptEvent(hook: HookPayload): HookEvent | null {
  const { tool_name: tool, tool_input: input } = hook
  // The request has no id of its own, and the answer to a question or a plan changes its input.
  const key = JSON.stringify([tool, tool === 'ExitPlanMode' ? null : (input.questions ?? input)])
  if (hook.hook_event_name === 'PostToolUse') return { type: 'answered', key }
  if (hook.hook_event_name !== 'PermissionRequest') return null
  const decide = { AskUserQuestion: decideQuestions, ExitPlanMode: decidePlan }[tool] ?? decidePermission
  return {
    type: 'prompt',
    key,
    decide: async (ask) => ({
      hookSpecificOutput: { hookEventName: 'PermissionRequest', decision: await decide(hook, ask) },
    }),
  }
}
