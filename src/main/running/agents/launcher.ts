import { mkdirSync, rmSync, writeFileSync } from 'node:fs'
import { dirname, join, relative } from 'node:path'
import { hasCode } from '../../../shared/errors.ts'
import { isReadOnly } from '../../../shared/members.ts'
import type { Terminal } from '../../../shared/methods/terminals.ts'
import type { Worktree } from '../../../shared/methods/worktrees.ts'
import { writeInstructions } from '../../checkouts/bundles/index.ts'
import type { DatabaseCopies } from '../../checkouts/databases/index.ts'
import { startFolder, type Environments } from '../../checkouts/environments/index.ts'
import type { Projects } from '../../checkouts/projects/index.ts'
import { isPresentMember, present, type Worktrees } from '../../checkouts/worktrees/index.ts'
import type { Foundations } from '../../platform/foundations.ts'
import { installHookShim, newId, type Environment } from '../../platform/system/index.ts'
import type { FirstMessage } from './adapters/adapter.ts'
import { briefingFor, type Workplace } from './briefing.ts'
import { typeFirstMessage } from './first-message.ts'
import { fitsCommandLine } from './long-task.ts'
import { lacksOf, startingMode } from './modes.ts'
import type { Programs } from './programs.ts'
import type { AgentRow, AgentRows } from './rows.ts'

export type LauncherDeps = Foundations & {
  projects: Projects
  worktrees: Worktrees
  environments: Environments
  programs: Programs
  copies: DatabaseCopies
  rows: AgentRows
  /** Where the host takes hooks and MCP calls. */
  loopbackUrl: () => string
}

/** A proxy could not reach the host. */
function withoutProxyForLoopback(env: Environment): Environment {
  if (!Object.keys(env).some((name) => /^(https?|all)_proxy$/i.test(name))) return {}
  const exempt = [env.NO_PROXY ?? env.no_proxy, '127.0.0.1'].filter(Boolean).join(',')
  return { NO_PROXY: exempt, no_proxy: exempt }
}

/** Turns an agent's row into a running program. */
export class Launcher {
  /** Each may add a paragraph to what an agent is told when it starts or resumes. */
  readonly briefings: ((worktree: Worktree) => string)[] = []
  private readonly deps: LauncherDeps
  private readonly hookCommand: string

  constructor(deps: LauncherDeps) {
    this.deps = deps
    this.hookCommand = installHookShim(deps.home)
  }

  async briefing(worktreeId: string): Promise<string> {
    const { worktrees, environments, copies } = this.deps
    const worktree = worktrees.get(worktreeId)
    const workplaceOf = async (member: Worktree): Promise<Workplace> => ({
      worktree: member,
      env: worktree.members && !isPresentMember(member) ? null : await environments.forTerminal(member),
      databases: copies.list(member.id).map(({ name }) => name),
    })
    const basics = briefingFor(worktree, await Promise.all(worktrees.membersOf(worktree).map(workplaceOf)))
    return [basics, ...this.briefings.map((add) => add(worktree))].filter(Boolean).join('\n\n')
  }

  async launch(row: AgentRow, wholeTask: string): Promise<Terminal> {
    const { programs, worktrees, environments, terminals, rows, loopbackUrl } = this.deps
    const home = worktrees.get(row.worktreeId)
    // A reviewer reads one repository's diff. Any other agent has the whole task, whichever members are missing.
    const members = row.reviews
      ? []
      : worktrees.membersOf(home).filter((each) => each.members && isPresentMember(each))
    const worktree = present(isPresentMember(home) ? home : (members[0] ?? home))
    await programs.choose(row.name)
    const adapter = programs.adapterOf(row.name)
    const writeFile = (name: string, content: string): string => {
      const path = join(this.folderOf(row), name)
      mkdirSync(dirname(path), { recursive: true, mode: 0o700 })
      writeFileSync(path, content)
      return path
    }
    const task = fitsCommandLine(wholeTask, adapter.program)
      ? wholeTask
      : `Read your task in this file, and do it: ${writeFile('task.md', wholeTask)}`
    const briefing = await this.briefing(home.id)
    const setup = await environments.usableSetup(worktree.projectId)
    const usual = await environments.full(worktree, setup)
    const folder = members[0]?.folder
    if (folder) writeInstructions(folder, home.members ?? [])
    const cwd = folder ?? startFolder(worktree, setup)
    const release = await programs.releaseOf(row.name, usual)
    const { mode, missing } = startingMode(adapter, row.permissionMode, { inLane: row.inLane, release })
    const env = {
      ...usual,
      ...withoutProxyForLoopback(usual),
      ...row.env,
      SPINNEY_AGENT_TOKEN: row.token,
      SPINNEY_AGENT_URL: loopbackUrl(),
      SPINNEY_MAILBOX: this.deps.mailbox.open(),
      SPINNEY_TASK: task,
      SPINNEY_INSTRUCTIONS: briefing,
    }
    const launch = await adapter.launch({
      // To the vendors' programs, a leading "!" means a shell command.
      task: adapter.protocol ? task.replace(/^\s*!/, 'Task: !') : task,
      model: row.model,
      mode,
      release,
      sessionId: row.sessionId,
      unattended: row.inLane,
      briefing,
      cwd,
      members: members.map((member) => ({
        path: member.path,
        mainCheckout: this.deps.projects.get(member.projectId).path,
        readOnly: isReadOnly(member),
      })),
      env,
      url: env.SPINNEY_AGENT_URL,
      token: row.token,
      hookCommand: this.hookCommand,
      mailbox: env.SPINNEY_MAILBOX,
      writeFile,
    })
    const id = newId()
    rows.update(row, {
      terminalId: id,
      cwd: relative(home.path, cwd),
      hooked: launch.hooked ?? false,
      // What it really runs in is what side work and a successor are held to.
      permissionMode: mode,
      missing: [
        ...lacksOf(adapter, release),
        ...missing,
        ...(launch.missing ?? []),
        ...(this.deps.profile.trouble ? [this.deps.profile.trouble] : []),
      ],
      asleep: false,
    })
    const terminal = await terminals.start({
      id,
      worktreeId: home.id,
      kind: 'agent',
      name: adapter.label,
      argv: [adapter.program, ...launch.args],
      cwd,
      env: { ...env, ...launch.env },
    })
    if (launch.firstMessage) this.typeIn(row, id, launch.firstMessage)
    return terminal
  }

  /** Removes what a launch wrote, once its program has ended. */
  tidy(row: AgentRow): void {
    const { rows, terminals, worktrees, programs } = this.deps
    rmSync(this.folderOf(row), { recursive: true, force: true })
    const sharers = rows
      .all()
      .filter(({ name, worktreeId }) => name === row.name && worktreeId === row.worktreeId)
    if (
      worktrees.exists(row.worktreeId) &&
      !sharers.some(({ terminalId }) => terminals.find(terminalId)?.exitCode === null)
    )
      programs.adapterOf(row.name).tidy?.(join(worktrees.get(row.worktreeId).path, row.cwd ?? ''))
  }

  private typeIn(row: AgentRow, terminalId: string, message: FirstMessage): void {
    const { terminals, rows, background } = this.deps
    const { missing = [] } = row
    const show = (sentences: string[]): void => {
      if (row.terminalId === terminalId && !background.signal.aborted)
        rows.update(row, { missing: sentences })
    }
    const waits = 'It does not have its task yet. Spinney types it in once the program shows its input.'
    const options = { signal: background.signal, onOverdue: () => show([...missing, waits]) }
    const typing = typeFirstMessage(terminals, terminalId, message, options).then(
      () => show(missing),
      (error: unknown) => {
        if (!hasCode(error, 'terminal-not-found')) throw error
      },
    )
    background.run('Giving an agent its task', typing)
  }

  private folderOf({ id }: AgentRow): string {
    return join(this.deps.home, 'agents', id)
  }
}
