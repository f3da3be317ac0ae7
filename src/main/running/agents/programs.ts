import { z } from 'zod'
import { SpinneyError } from '../../../shared/errors.ts'
import {
  PERMISSION_MODES,
  type AgentChoice,
  type AgentProgram,
  type PermissionMode,
} from '../../../shared/methods/programs.ts'
import type { Foundations } from '../../platform/foundations.ts'
import type { ReadSettings } from '../../platform/settings/index.ts'
import { encode, type RecordFormat } from '../../platform/store/index.ts'
import { findExecutable } from '../../platform/system/index.ts'
import type { Adapter } from './adapters/adapter.ts'
import { claude } from './adapters/claude.ts'
import { codex } from './adapters/codex.ts'
import { gemini } from './adapters/gemini.ts'
import { opencode } from './adapters/opencode.ts'
import { aider, copilot, cursor, registeredCommand } from './adapters/plain.ts'

const COMMAND: RecordFormat<string[]> = { what: 'a registered agent', schema: z.array(z.string()) }

const BUILT_IN = [claude, codex, opencode, gemini, copilot, cursor, aider]

/** The agents that can be started: the known ones, and the user's own commands. */
export class Programs {
  private readonly deps: Foundations & { settings: ReadSettings }

  constructor(deps: Foundations & { settings: ReadSettings }) {
    this.deps = deps
  }

  async list(): Promise<AgentProgram[]> {
    const env = await this.deps.loginEnvironment()
    const commands = this.commands()
    const all = [...BUILT_IN.map(({ name }) => name), ...commands.keys()].map((name) => {
      const { label, program, install, models, permissionModes } = this.adapterOf(name)
      return {
        name,
        label,
        install,
        models,
        permissionModes: [...permissionModes],
        command: commands.get(name) ?? null,
        // A relative path is looked for in the worktree, at launch.
        installed: program.startsWith('./') || findExecutable(program, env) !== null,
      }
    })
    const installed = all.filter((program) => program.installed)
    const preferred = installed.find(({ name }) => name === this.deps.settings().defaultAgent) ?? installed[0]
    return all.map((program) => ({ ...program, isDefault: program === preferred }))
  }

  adapterOf(name: string): Adapter {
    return (
      BUILT_IN.find((adapter) => adapter.name === name) ??
      registeredCommand(name, this.commands().get(name) ?? [])
    )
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

  /** Checks a choice before anything is made, and names the agent. Null for none. */
  async resolve({ agent, model, permissionMode }: AgentChoice): Promise<AgentChoice | null> {
    const program = agent === 'none' ? null : await this.choose(agent)
    if (!program) return null
    const modes: string[] = program.permissionModes
    if (modes.length === 0 && (model || (permissionMode ?? 'ask') !== 'ask')) {
      const hint = 'Put the option into the command that you register.'
      throw new SpinneyError(
        'invalid-input',
        `${program.label} takes no model or permission mode from Spinney.`,
        hint,
      )
    }
    if (permissionMode && modes.length > 0 && !modes.includes(permissionMode)) {
      const hint = `Choose one of ${modes.join(', ')}.`
      throw new SpinneyError(
        'invalid-input',
        `${program.label} has no permission mode “${permissionMode}”.`,
        hint,
      )
    }
    return { agent: program.name, model, permissionMode }
  }

  /** The mode that a checked choice starts in. */
  modeFor({ permissionMode }: AgentChoice, _place: { projectId: string }): PermissionMode {
    return PERMISSION_MODES.find((mode) => mode === permissionMode) ?? 'ask'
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
    this.deps.store.run('REPLACE INTO agentCommands VALUES (?, ?)', name, encode(COMMAND, command))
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

  private commands(): Map<string, string[]> {
    const rows = this.deps.store.all<{ name: string; command: string }>(
      'SELECT * FROM agentCommands ORDER BY rowid',
    )
    return new Map(
      rows.flatMap(({ name, command }) => {
        const argv = this.deps.store.read(COMMAND, command)
        return argv ? [[name, argv]] : []
      }),
    )
  }
}
