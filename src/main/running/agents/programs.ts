import { z } from 'zod'
import { SpinneyError } from '../../../shared/errors.ts'
import {
  PERMISSION_MODES,
  type AgentChoice,
  type AgentProgram,
  type AgentVersion,
  type PermissionMode,
} from '../../../shared/methods/programs.ts'
import type { Foundations } from '../../platform/foundations.ts'
import type { ReadSettings } from '../../platform/settings/index.ts'
import { encode, type RecordFormat } from '../../platform/store/index.ts'
import { findExecutable, MEND_PROFILE, type Environment } from '../../platform/system/index.ts'
import type { Adapter } from './adapters/adapter.ts'
import { claude } from './adapters/claude.ts'
import { codex } from './adapters/codex.ts'
import { copilot } from './adapters/copilot.ts'
import { gemini } from './adapters/gemini.ts'
import { opencode } from './adapters/opencode.ts'
import { pi } from './adapters/pi.ts'
import { plainAdapter } from './adapters/plain.ts'
import { PLAIN_VENDORS } from './adapters/plain-vendors.ts'
import { qwen } from './adapters/qwen.ts'
import { registeredCommand } from './adapters/registered.ts'
import { UNKNOWN_RELEASE, type Release } from './adapters/release.ts'
import { lacksOf, modesLackedBy, startingMode } from './modes.ts'
import { Releases } from './releases.ts'

const COMMAND: RecordFormat<string[]> = { what: 'a registered agent', schema: z.array(z.string()) }

const BUILT_IN = [claude, codex, opencode, gemini, copilot, pi, qwen, ...PLAIN_VENDORS.map(plainAdapter)]
/**
 * The first release knew these. The others came when users had commands of their own, so they take neither a name nor
 * the default from one; `pi`, `goose` and `amp` are also the names of programs that are no agents.
 */
const RESERVED = ['claude', 'codex', 'opencode', 'gemini', 'copilot', 'cursor', 'aider']

const modeNamed = (name: string | undefined): PermissionMode | undefined =>
  PERMISSION_MODES.find((mode) => mode === name)

/** The agents that can be started: the known ones, and the user's own commands. */
export class Programs {
  private readonly deps: Foundations & { settings: ReadSettings }
  private readonly releases: Releases

  constructor(deps: Foundations & { settings: ReadSettings }) {
    this.deps = deps
    this.releases = new Releases(deps)
  }

  async list(): Promise<AgentProgram[]> {
    const env = await this.deps.loginEnvironment()
    const commands = this.commands()
    const names = new Set([...BUILT_IN.map(({ name }) => name), ...commands.keys()])
    const all = [...names].map((name) => {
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
    const preferred =
      installed.find(({ name }) => name === this.deps.settings().defaultAgent) ??
      installed.find(({ name }) => RESERVED.includes(name)) ??
      installed.find(({ command }) => command) ??
      installed[0]
    const doubt = this.deps.profile.trouble ?? undefined
    return all.map((program) => ({
      ...program,
      isDefault: program === preferred,
      doubt: program.installed ? undefined : doubt,
    }))
  }

  /** Of the built-in agents that are installed. A registered command is run only as its user wrote it. */
  async versions({ afresh = false } = {}): Promise<AgentVersion[]> {
    const env = await this.deps.loginEnvironment()
    const known = (await this.list()).filter(({ installed, command }) => installed && !command)
    return Promise.all(
      known.map(async ({ name, label }) => {
        const adapter = this.adapterOf(name)
        const release = await this.releases.of(adapter.program, env, { afresh })
        const missing = [...lacksOf(adapter, release), ...modesLackedBy(adapter, release)]
        return { name, label, version: release.version, missing }
      }),
    )
  }

  /** Asks only a program whose start depends on the answer. */
  async releaseOf(name: string, env: Environment): Promise<Release> {
    const { program, limits } = this.adapterOf(name)
    return limits ? this.releases.of(program, env) : UNKNOWN_RELEASE
  }

  adapterOf(name: string): Adapter {
    const own = RESERVED.includes(name) ? undefined : this.commands().get(name)
    const builtIn = BUILT_IN.find((adapter) => adapter.name === name)
    return builtIn && !own ? builtIn : registeredCommand(name, own ?? [])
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
    if (program.doubt)
      throw new SpinneyError(
        'agent-not-installed',
        `${program.label} was not found. ${program.doubt}`,
        MEND_PROFILE,
      )
    const hint = program.install
      ? `Install it: ${program.install}`
      : `Put ${program.command?.[0]} on the PATH, or register it again.`
    throw new SpinneyError('agent-not-installed', `${program.label} is not installed.`, hint)
  }

  /** Checks a choice before anything is made, and names the agent. Null for none. */
  async resolve(
    { agent, model, permissionMode, projectId }: AgentChoice & { projectId?: string },
    { inLane = false } = {},
  ): Promise<AgentChoice | null> {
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
    if (permissionMode && !modeNamed(permissionMode))
      throw new SpinneyError(
        'invalid-input',
        `${program.label} has no permission mode “${permissionMode}”.`,
        `Choose one of ${modes.join(', ')}.`,
      )
    const mode = projectId ? this.modeFor({ permissionMode }, { projectId }) : modeNamed(permissionMode)
    if (mode) startingMode(this.adapterOf(program.name), mode, { inLane })
    // Early, so that the answer is there by the time that a new worktree is ready.
    this.releaseOf(program.name, await this.deps.loginEnvironment()).catch(() => {})
    return { agent: program.name, model, permissionMode }
  }

  /** The mode that a checked choice asks for. A program that lacks it starts in a stricter one. */
  modeFor({ agent, permissionMode }: AgentChoice, { projectId }: { projectId: string }): PermissionMode {
    if (agent && this.adapterOf(agent).permissionModes.length === 0) return 'ask'
    return modeNamed(permissionMode) ?? this.defaultMode(projectId)
  }

  defaultMode(projectId: string): PermissionMode {
    const sql = 'SELECT mode FROM defaultModes WHERE projectId = ?'
    return modeNamed(this.deps.store.get<{ mode: string }>(sql, projectId)?.mode) ?? 'ask'
  }

  setDefaultMode(projectId: string, mode: PermissionMode): void {
    const sql = 'REPLACE INTO defaultModes SELECT id, ? FROM projects WHERE id = ?'
    if (this.deps.store.run(sql, mode, projectId) === 0)
      throw new SpinneyError('project-not-found', 'That project is not in Spinney.', 'Add it first.')
    this.deps.events.changed('agents', { projectId })
  }

  async register(name: string, command: string[]): Promise<AgentProgram> {
    if (!/^[\p{L}\p{N}][\p{L}\p{N} ._-]{0,39}$/u.test(name) || name === 'none' || RESERVED.includes(name)) {
      const hint = `Use up to 40 letters, digits, dots, dashes and spaces, and none of these: ${['none', ...RESERVED].join(', ')}.`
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
