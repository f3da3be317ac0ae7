import { SpinneyError } from '../../shared/errors.ts'
import type { AgentProgram } from '../../shared/methods/agents.ts'
import type { ReadSettings } from '../settings/settings.ts'
import { findExecutable } from '../system/executables.ts'
import type { Foundations } from '../system/foundations.ts'

interface BuiltIn {
  name: string
  label: string
  program: string
  install: string
  taskArguments: (task: string) => string[]
}

const afterOptions = (task: string): string[] => ['--', task]

const BUILT_IN: BuiltIn[] = [
  {
    name: 'claude',
    label: 'Claude Code',
    program: 'claude',
    install: 'npm install -g @anthropic-ai/claude-code',
    taskArguments: afterOptions,
  },
  {
    name: 'codex',
    label: 'Codex',
    program: 'codex',
    install: 'npm install -g @openai/codex',
    taskArguments: afterOptions,
  },
  {
    name: 'opencode',
    label: 'OpenCode',
    program: 'opencode',
    install: 'npm install -g opencode-ai',
    taskArguments: (task) => [`--prompt=${task}`],
  },
  {
    name: 'gemini',
    label: 'Gemini',
    program: 'gemini',
    install: 'npm install -g @google/gemini-cli',
    taskArguments: (task) => [`--prompt-interactive=${task}`],
  },
  {
    name: 'copilot',
    label: 'Copilot',
    program: 'copilot',
    install: 'npm install -g @github/copilot',
    taskArguments: (task) => [`--interactive=${task}`],
  },
  {
    name: 'cursor',
    label: 'Cursor',
    program: 'cursor-agent',
    install: 'See cursor.com/cli',
    taskArguments: afterOptions,
  },
  {
    name: 'aider',
    label: 'Aider',
    program: 'aider',
    install: 'pipx install aider-chat',
    taskArguments: (task) => [`--message=${task}`],
  },
]

/** `{task}` counts only as a whole argument or an option's value, so a task never lands inside shell text. */
function fillTask(command: string[], task: string): string[] {
  return command.flatMap((word, index) => {
    const option = /^(--?[\w-]+=)?\{task\}$/.exec(word)
    if (!option) return [word]
    if (task === '') return []
    const readsAsOption = !option[1] && task.startsWith('-') && !command.slice(0, index).includes('--')
    return [(option[1] ?? '') + (readsAsOption ? ' ' : '') + task]
  })
}

/** The agents that can be started: the known ones, and the user's own commands. */
export class Programs {
  private readonly deps: Foundations & { settings: ReadSettings }

  constructor(deps: Foundations & { settings: ReadSettings }) {
    this.deps = deps
  }

  async list(): Promise<AgentProgram[]> {
    const env = await this.deps.loginEnvironment()
    const registered = this.deps.store.all<{ name: string; command: string }>(
      'SELECT * FROM agentCommands ORDER BY rowid',
    )
    const all = [
      ...BUILT_IN.map(({ name, label, program, install }) => ({
        name,
        label,
        install,
        command: null,
        permissionModes: [],
        models: [],
        installed: findExecutable(program, env) !== null,
      })),
      ...registered.map(({ name, command: json }) => {
        const command: string[] = JSON.parse(json)
        const [program = ''] = command
        // A relative path is looked for in the worktree, at launch.
        return {
          name,
          label: name,
          install: null,
          permissionModes: [],
          models: [],
          command,
          installed: program.startsWith('./') || findExecutable(program, env) !== null,
        }
      }),
    ]
    const installed = all.filter((program) => program.installed)
    const preferred = installed.find(({ name }) => name === this.deps.settings().defaultAgent) ?? installed[0]
    return all.map((program) => ({ ...program, isDefault: program === preferred }))
  }

  labelOf(name: string): string {
    return BUILT_IN.find((program) => program.name === name)?.label ?? name
  }

  /** The named agent, or the default one; null if none is named and none is installed. */
  async choose(name: string | undefined): Promise<AgentProgram | null> {
    const all = await this.list()
    if (name === undefined) return all.find(({ isDefault }) => isDefault) ?? null
    const program = all.find((candidate) => candidate.name === name)
    if (!program) {
      const hint = `Choose one of ${all.map((known) => known.name).join(', ')}, or register it with \`spinney agent add\`.`
      throw new SpinneyError('agent-not-found', `There is no agent named ${name}.`, hint)
    }
    if (program.installed) return program
    const hint = program.install
      ? `Install it: ${program.install}`
      : `Put ${program.command?.[0]} on the PATH, or register it again.`
    throw new SpinneyError('agent-not-installed', `${program.label} is not installed.`, hint)
  }

  argvFor({ name, command }: AgentProgram, task: string): string[] {
    const builtIn = BUILT_IN.find((program) => program.name === name)
    return builtIn
      ? [builtIn.program, ...(task ? builtIn.taskArguments(task) : [])]
      : fillTask(command ?? [], task)
  }

  async register(name: string, command: string[]): Promise<AgentProgram> {
    if (
      !/^[\p{L}\p{N}][\p{L}\p{N} ._-]{0,39}$/u.test(name) ||
      name === 'none' ||
      BUILT_IN.some((program) => program.name === name)
    ) {
      const hint = 'Use up to 40 letters, digits, dots, dashes and spaces, and no built-in agent’s name.'
      throw new SpinneyError('invalid-agent-name', `“${name}” cannot be an agent’s name.`, hint)
    }
    this.deps.store.run('REPLACE INTO agentCommands VALUES (?, ?)', name, JSON.stringify(command))
    this.deps.events.changed('agents')
    return (await this.list()).find((program) => program.name === name) as AgentProgram
  }

  unregister(name: string): void {
    if (this.deps.store.run('DELETE FROM agentCommands WHERE name = ?', name) === 0) {
      throw new SpinneyError(
        'agent-not-found',
        `No command is registered as ${name}.`,
        'Run `spinney agent list` to see them.',
      )
    }
    this.deps.events.changed('agents')
  }
}
