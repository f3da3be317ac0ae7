import { randomBytes } from 'node:crypto'
import type { Input, Output } from '../../shared/contract.ts'
import { SpinneyError } from '../../shared/errors.ts'
import type { Caller } from '../../shared/method.ts'
import type { Agent, AgentChoice } from '../../shared/methods/agents.ts'
import type { Worktree } from '../../shared/methods/worktrees.ts'
import { plainText } from '../../shared/text.ts'
import { Signal } from '../system/events.ts'
import type { Foundations } from '../system/foundations.ts'
import { newId } from '../system/ids.ts'
import type { Environments } from '../worktrees/environments.ts'
import { present } from '../worktrees/present.ts'
import type { Worktrees } from '../worktrees/worktrees.ts'
import type { Programs } from './programs.ts'

export const agentTables = `
  CREATE TABLE agentCommands (name TEXT PRIMARY KEY, command TEXT NOT NULL) STRICT;
  CREATE TABLE agents (
    id TEXT PRIMARY KEY,
    projectId TEXT NOT NULL,
    worktreeId TEXT NOT NULL REFERENCES worktrees ON DELETE CASCADE,
    name TEXT NOT NULL,
    token TEXT NOT NULL UNIQUE,
    terminalId TEXT NOT NULL
  ) STRICT;
`

interface Row {
  id: string
  projectId: string
  worktreeId: string
  name: string
  token: string
  terminalId: string
}

type Deps = Foundations & { worktrees: Worktrees; environments: Environments; programs: Programs }

export class Agents {
  readonly turnEnded = new Signal<Agent>()
  private readonly turnListeners: ((agent: Agent) => Promise<void>)[] = []
  private readonly deps: Deps

  constructor(deps: Deps) {
    this.deps = deps
    deps.terminals.changes.on(({ terminal }) => {
      if (terminal.kind === 'agent') deps.events.changed('agents', { worktreeId: terminal.worktreeId })
    })
  }

  list({ projectId, worktreeId }: { projectId?: string; worktreeId?: string } = {}): Agent[] {
    const sql =
      'SELECT * FROM agents WHERE projectId = coalesce(?, projectId) AND worktreeId = coalesce(?, worktreeId) ORDER BY rowid'
    return this.deps.store
      .all<Row>(sql, projectId ?? null, worktreeId ?? null)
      .map((row) => this.describe(row))
  }

  callerFor(token: string): Caller {
    const row = this.deps.store.get<Row>('SELECT * FROM agents WHERE token = ?', token)
    if (row) return { kind: 'agent', agentId: row.id, worktreeId: row.worktreeId }
    throw new SpinneyError(
      'unknown-agent',
      'SPINNEY_AGENT_TOKEN belongs to no agent.',
      'Run this from an open agent card, or from your own terminal.',
    )
  }

  /** Checks a choice before anything is made, and names the agent. Null for none. */
  async resolveChoice({ agent }: AgentChoice): Promise<AgentChoice | null> {
    const program = agent === 'none' ? null : await this.deps.programs.choose(agent)
    return program && { agent: program.name }
  }

  async start(worktree: Worktree, { task, ...choice }: AgentChoice & { task: string }): Promise<Agent> {
    const name = (await this.resolveChoice(choice))?.agent
    if (!name)
      throw new SpinneyError(
        'agent-not-installed',
        'No agent is installed.',
        'Install one, or register a command in Settings › Agents.',
      )
    const row = {
      id: newId(),
      projectId: worktree.projectId,
      worktreeId: worktree.id,
      name,
      token: randomBytes(24).toString('hex'),
      terminalId: newId(),
    }
    this.deps.store.run('INSERT INTO agents VALUES (?, ?, ?, ?, ?, ?)', ...Object.values(row))
    return this.launch(row, task).catch(async (error: unknown) => {
      await this.close(row.id)
      throw error
    })
  }

  onTurnStart(listener: (agent: Agent) => Promise<void>): void {
    this.turnListeners.push(listener)
  }

  async send(
    { worktreeId, agentId, text }: Input<'agents.send'>,
    signal?: AbortSignal,
  ): Promise<Output<'agents.send'>> {
    signal?.throwIfAborted()
    const id = agentId ?? this.list({ worktreeId }).at(-1)?.id
    if (!id) {
      const started = await this.start(this.deps.worktrees.get(worktreeId), { task: text })
      return { agentId: started.id, delivery: 'delivered' }
    }
    await this.resume(id)
    await this.deps.terminals.call('write', {
      id: this.row(id).terminalId,
      data: plainText(text).replaceAll('\n', ' '),
    })
    return { agentId: id, delivery: 'pasted' }
  }

  async resume(id: string): Promise<Agent> {
    const row = this.row(id)
    if (this.describe(row).pid !== null) return this.describe(row)
    await this.deps.terminals.close(row.terminalId)
    const terminalId = newId()
    this.deps.store.run('UPDATE agents SET terminalId = ? WHERE id = ?', terminalId, id)
    return this.launch({ ...row, terminalId }, '')
  }

  async close(id: string): Promise<void> {
    const { terminalId, worktreeId } = this.row(id)
    await this.deps.terminals.close(terminalId)
    this.deps.store.run('DELETE FROM agents WHERE id = ?', id)
    this.deps.events.changed('agents', { worktreeId })
  }

  private row(id: string): Row {
    const row = this.deps.store.get<Row>('SELECT * FROM agents WHERE id = ?', id)
    if (!row) throw new SpinneyError('agent-not-found', 'That agent is closed.', 'Start a new one.')
    return row
  }

  private async launch(row: Row, rawTask: string): Promise<Agent> {
    const { programs, worktrees, environments, terminals } = this.deps
    const worktree = present(worktrees.get(row.worktreeId))
    const program = await programs.choose(row.name)
    const task = plainText(rawTask)
    const env = {
      ...(await environments.forTerminal(worktree)),
      SPINNEY_AGENT_TOKEN: row.token,
      SPINNEY_TASK: task,
    }
    if (task) await Promise.all(this.turnListeners.map((listener) => listener(this.describe(row))))
    const argv = program ? programs.argvFor(program, task) : []
    await terminals.start({
      id: row.terminalId,
      worktreeId: worktree.id,
      kind: 'agent',
      name: programs.labelOf(row.name),
      argv,
      cwd: worktree.path,
      env,
    })
    return this.describe(row)
  }

  private describe({ token, terminalId, ...row }: Row): Agent {
    const terminal = this.deps.terminals.find(terminalId)
    const running = terminal?.exitCode === null
    return {
      ...row,
      label: this.deps.programs.labelOf(row.name),
      state: !running ? 'exited' : terminal.printing ? 'working' : 'done',
      detail: terminal?.exitCode ? `Exit code ${terminal.exitCode}` : '',
      pid: running ? terminal.pid : null,
      terminalId: terminal?.id ?? null,
    }
  }
}
