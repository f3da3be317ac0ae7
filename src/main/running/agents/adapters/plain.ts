// Programs that Spinney starts and watches, without following their conversation.
import { dirname } from 'node:path'
import { option, type Adapter } from './adapter.ts'

export const copilot: Adapter = {
  name: 'copilot',
  label: 'Copilot',
  program: 'copilot',
  install: 'npm install -g @github/copilot',
  models: [],
  permissionModes: ['ask', 'bypass'],
  launch({ task, model, mode, unattended, briefing, env, writeFile }) {
    const folders = [env.COPILOT_CUSTOM_INSTRUCTIONS_DIRS, dirname(writeFile('AGENTS.md', briefing))]
    return {
      args: [
        ...option('--model', model),
        ...(mode === 'bypass' ? ['--allow-all-tools'] : []),
        ...option(unattended ? '--prompt' : '--interactive', task),
      ],
      env: { COPILOT_CUSTOM_INSTRUCTIONS_DIRS: folders.filter(Boolean).join(',') },
    }
  },
}

export const cursor: Adapter = {
  name: 'cursor',
  label: 'Cursor',
  program: 'cursor-agent',
  install: 'See cursor.com/cli',
  models: [],
  permissionModes: ['ask', 'bypass'],
  launch: ({ task, model, mode, unattended, briefing }) => ({
    args: [
      ...option('--model', model),
      ...(mode === 'bypass' ? ['--force'] : []),
      ...(unattended ? ['--print'] : []),
      ...(task ? ['--', `${task}\n\n${briefing}`] : []),
    ],
  }),
}

export const aider: Adapter = {
  name: 'aider',
  label: 'Aider',
  program: 'aider',
  install: 'pipx install aider-chat',
  models: [],
  permissionModes: ['ask', 'bypass'],
  launch: ({ task, model, mode, briefing, writeFile }) => ({
    args: [
      ...option('--model', model),
      ...(mode === 'bypass' ? ['--yes-always'] : []),
      `--read=${writeFile('briefing.md', briefing)}`,
      ...option('--message', task),
    ],
  }),
}

/** A placeholder counts only as a whole argument or an option's value, so its text never lands inside shell text. */
function fill(args: string[], values: Record<string, string>): string[] {
  return args.flatMap((word, index) => {
    const [, name = '', placeholder] = /^(--?[\w-]+=)?\{(task|instructions)\}$/.exec(word) ?? []
    if (!placeholder) return [word]
    const value = values[placeholder]
    if (!value) return []
    const readsAsOption = !name && value.startsWith('-') && !args.slice(0, index).includes('--')
    return [name + (readsAsOption ? ' ' : '') + value]
  })
}

export function registeredCommand(name: string, [program = '', ...args]: string[]): Adapter {
  return {
    name,
    label: name,
    program,
    install: null,
    models: [],
    permissionModes: [],
    launch: ({ task, briefing }) => ({ args: fill(args, { task, instructions: briefing }) }),
  }
}
