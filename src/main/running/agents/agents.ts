import { randomBytes } from 'node:crypto'
import type { Output } from '../../../shared/contract.ts'
import { SpinneyError } from '../../../shared/errors.ts'
import type { AgentCaller } from '../../../shared/method.ts'
import type { Agent } from '../../../shared/methods/agents.ts'
import type { AgentChoice } from '../../../shared/methods/programs.ts'
import type { Worktree } from '../../../shared/methods/worktrees.ts'
import { firstLine, plainText } from '../../../shared/text.ts'
import { refuseUntrustedFork } from '../../checkouts/worktrees/index.ts'
import type { ReadSettings } from '../../platform/settings/index.ts'
import { onceWritable } from '../../platform/store/index.ts'
import { newId, Signal, type Environment } from '../../platform/system/index.ts'
import type { Attachments } from './attachments.ts'
import { ConversationMonitor } from './conversation-monitor.ts'
import type { Launcher, LauncherDeps } from './launcher.ts'
import { Messages } from './messages.ts'
import type { MonitorDeps } from './monitor.ts'
import { OutputMonitor } from './output-monitor.ts'
import type { AgentRow } from './rows.ts'
import type { Runs } from './runs.ts'
import { Slots } from './slots.ts'
import { isInTurn, type WorkStart } from './turns.ts'

type Deps = MonitorDeps &
  LauncherDeps & {
    settings: ReadSettings
    settingsChanged: Signal<void>
    launcher: Launcher
    runs: Runs
    attachments: Attachments
  }
type Place = { projectId?: string; worktreeId?: string }

interface Start extends AgentChoice {
  task: string
  /** The task of the agent that it takes over from, which its first message holds among much else. */
  inherited?: string
  lane?: { agentId: string; env: Environment; reviews?: boolean }
}

const NEW_ROW = {
  terminalId: null,
  sessionId: null,
  transcript: null,
  turn: 'none',
  turns: 0,
  message: '',
  hooked: false,
  closed: false,
  unread: false,
  asleep: false,
} as const

function jobOf({ inLane, reviews }: AgentRow): Agent['job'] {
  if (reviews) return 'review'
  return inLane ? 'lane' : null
}

/** What the rest of Spinney does with agents. */
export class Agents {
  /** Fires for every outcome; `turn` says which. */
  readonly turnEnded = new Signal<Agent>()
  /** It may have changed files since `onWorkStart`, and has stopped. */
  readonly workStopped = new Signal<Agent>()
  /** Something in an agent's description has changed, or it was closed. */
  readonly changed = new Signal<Agent>()
  readonly slots: Slots
  readonly messages: Messages
  private readonly deps: Deps
  private readonly queued = new Map<string, { leave: AbortController; launched: Promise<void> }>()
  private readonly told = new WeakMap<AgentRow, string>()

  constructor(deps: Deps) {
    this.deps = deps
    const { rows, runs, turns, inbox, settingsChanged } = deps
    this.slots = new Slots({
      cap: () => deps.settings().maxAgents,
      atWork: () =>
        rows
          .all()
          .filter((row) => runs.monitorOf(row) && ['starting', 'working'].includes(runs.status(row).state))
          .map(({ id }) => id),
      onQueueChanged: () => rows.all().forEach((row) => this.announce(row)),
    })
    this.messages = new Messages({
      ...deps,
      slots: this.slots,
      launched: async (id) => this.queued.get(id)?.launched,
      resume: (id) => this.resume(id),
      startWith: (worktreeId, task) => this.start(deps.worktrees.get(worktreeId), { task }),
    })
    rows.changed.on((row) => this.announce(row))
    const reviewAll = (): void => {
      for (const row of rows.all()) this.announce(row)
      if (!deps.background.signal.aborted) this.slots.review()
    }
    settingsChanged.on(reviewAll)
    inbox.changed.on(reviewAll)
    turns.ended.on((row) => this.turnEnded.emit(this.describe(row)))
    turns.workStopped.on((row) => this.workStopped.emit(this.describe(row)))
    deps.worktrees.forgotten.on(({ id }) => {
      for (const row of rows.all().filter(({ worktreeId }) => worktreeId === id)) {
        this.queued.get(row.id)?.leave.abort()
        rows.delete(row)
        deps.background.run('Closing an agent', runs.stop(row))
      }
    })
  }

  async recover(): Promise<void> {
    await this.deps.runs.recover()
    for (const row of this.deps.rows.all()) if (row.queuedTask !== null) this.enqueue(row).catch(() => {})
  }

  /** For a member that leaves its task: the conversations stay with the task, and can be resumed there. */
  async leaveTo(from: Worktree, to: Worktree): Promise<void> {
    const { rows, runs } = this.deps
    for (const row of rows.all().filter(({ worktreeId, reviews }) => worktreeId === from.id && !reviews)) {
      await runs.stop(row)
      rows.moveTo(row, to)
    }
  }

  /** For a worktree that is back from the trash: its conversations can be resumed. */
  takeUp(worktreeId: string): void {
    this.deps.rows.takeUp(worktreeId)
  }

  /** An agent works in every repository of its task. */
  list({ projectId, worktreeId, closed = false }: Place & { closed?: boolean } = {}): Agent[] {
    const { rows, worktrees } = this.deps
    const here = worktreeId === undefined ? null : worktrees.taskOf(worktreeId).map((each) => each.worktreeId)
    const isInProject = (row: AgentRow): boolean =>
      (projectId ?? row.projectId) === row.projectId ||
      worktrees.taskOf(row.worktreeId).some((each) => each.projectId === projectId)
    return rows
      .all()
      .filter((row) => row.closed === closed && (here?.includes(row.worktreeId) ?? true) && isInProject(row))
      .map((row) => this.describe(row))
  }

  /** Undefined once its card is closed. */
  find(id: string): Agent | undefined {
    const row = this.deps.rows.find(id)
    return row && !row.closed ? this.describe(row) : undefined
  }

  /** What the worktree's first agent with a task was asked to do. */
  firstTaskIn(worktreeId: string): string {
    const here = this.deps.worktrees.taskOf(worktreeId).map((each) => each.worktreeId)
    const rows = this.deps.rows.all().filter((row) => here.includes(row.worktreeId) && !row.reviews)
    return rows.find(({ task }) => task)?.task ?? ''
  }

  lastMessage(id: string): string {
    return this.deps.rows.find(id)?.message ?? ''
  }

  callerFor(token: string): AgentCaller {
    const row = this.deps.rows.all().find((each) => each.token === token && !each.closed)
    if (row) return { kind: 'agent', agentId: row.id, worktreeId: row.worktreeId, projectId: row.projectId }
    throw new SpinneyError(
      'unknown-agent',
      'SPINNEY_AGENT_TOKEN belongs to no agent.',
      'Run this from an open agent card, or from your own terminal.',
    )
  }

  /** Checks a choice before anything is made, and names the agent. Null for none. */
  resolveChoice(choice: AgentChoice): Promise<AgentChoice | null> {
    return this.deps.programs.resolve(choice)
  }

  /** The agent waits for the listener, so it sees the checkout as it was before the turn. */
  onWorkStart(listener: (agent: Agent, start: WorkStart) => Promise<void>): void {
    this.deps.turns.beforeWork.push((row, start) => listener(this.describe(row), start))
  }

  /** It runs, and only its silence says that its turn is over. */
  mayOnlyBeSilent(id: string): boolean {
    return this.deps.runs.monitorOf({ id }) instanceof OutputMonitor
  }

  /** Adds a paragraph to what an agent is told when it starts or resumes. An empty one is left out. */
  addBriefing(paragraph: (worktree: Worktree) => string): void {
    this.deps.launcher.briefings.push(paragraph)
  }

  /** With a task and no free slot it returns at once, queued. With `lane` it is a lane's agent. */
  async start(worktree: Worktree, { task, lane, inherited = task, ...choice }: Start): Promise<Agent> {
    // An agent loads hooks and settings from its checkout.
    refuseUntrustedFork(worktree)
    const { agent: name, model, permissionMode } = (await this.resolveChoice(choice)) ?? {}
    if (!name)
      throw new SpinneyError(
        'agent-not-installed',
        'No agent is installed.',
        'Install one, or register a command in Settings › Agents.',
      )
    const row: AgentRow = {
      ...NEW_ROW,
      id: lane?.agentId ?? newId(),
      projectId: worktree.projectId,
      worktreeId: worktree.id,
      name,
      model,
      permissionMode: this.deps.programs.modeFor({ agent: name, permissionMode }, worktree),
      token: randomBytes(24).toString('hex'),
      queuedTask: plainText(task),
      task: plainText(inherited),
      topic: lane ? `${lane.env.SPINNEY_ROLE} role` : firstLine(inherited),
      inLane: lane !== undefined,
      reviews: lane?.reviews,
      env: lane?.env,
    }
    this.deps.rows.insert(row)
    const launched = this.enqueue(row)
    if (this.slots.reasonFor(row.id)) launched.catch(() => {})
    else
      await launched.catch(async (error: unknown) => {
        await this.close(row.id)
        throw error
      })
    return this.describe(row)
  }

  /** See `Messages.send`. */
  send(...message: Parameters<Messages['send']>): Promise<Output<'agents.send'>> {
    return this.messages.send(...message)
  }

  /** News for an agent that runs or sleeps. Nobody waits for its delivery, and one that has ended is left alone. */
  tell(agentId: string, text: string): void {
    const agent = this.find(agentId)
    if (agent && (agent.pid !== null || agent.asleep))
      this.deps.background.run(
        'Sending a message',
        this.send({ worktreeId: agent.worktreeId, agentId, text }),
      )
  }

  /** Brings back an agent that has exited, is asleep or was closed. A queued one starts now, past the cap. */
  async resume(id: string): Promise<Agent> {
    const row = this.deps.rows.get(id)
    this.deps.rows.update(row, { closed: false })
    this.queued.get(id)?.leave.abort()
    await this.deps.runs.launch(row, row.queuedTask ?? '')
    return this.describe(row)
  }

  async sleep(id: string): Promise<void> {
    const row = this.deps.rows.get(id)
    const { label, state, resumable } = this.describe(row)
    if (!resumable)
      throw new SpinneyError(
        'cannot-sleep',
        `${label} has no conversation that could be woken.`,
        'Close its card instead.',
      )
    if (isInTurn(row) || !['done', 'failed', 'limited', 'exited'].includes(state))
      throw new SpinneyError('agent-busy', `${label} is still at work.`, 'Wait until it is done.')
    this.deps.rows.update(row, { asleep: true })
    await this.deps.runs.stop(row)
  }

  markSeen(id: string): void {
    this.deps.rows.update(this.deps.rows.get(id), { unread: false })
  }

  /** Ends its program, and all that would start it again: its place in the queue, messages, a planned resume. */
  async halt(id: string): Promise<void> {
    const { rows, runs } = this.deps
    const row = rows.get(id)
    this.queued.get(id)?.leave.abort()
    this.messages.withdraw(row)
    rows.update(row, { queuedTask: null, limit: row.limit && { ...row.limit, resumes: false } })
    await runs.stop(row)
  }

  async close(id: string): Promise<void> {
    const { rows } = this.deps
    const row = rows.get(id)
    await this.halt(id)
    if (row.sessionId && !row.reviews) rows.update(row, { closed: true, unread: false, limit: undefined })
    else rows.delete(row)
  }

  /** Resolves with the hook's reply. */
  async onHook(agentId: string, payload: unknown, hungUp: AbortSignal): Promise<object> {
    const row = this.deps.rows.get(agentId)
    const monitor = this.deps.runs.monitorOf(row)
    if (!(monitor instanceof ConversationMonitor)) return {}
    const briefing = (): Promise<string> => this.deps.launcher.briefing(row.worktreeId)
    return onceWritable(() => monitor.onHook(payload, briefing, hungUp), this.deps.background.signal)
  }

  onToolsListed(agentId: string): void {
    const monitor = this.deps.runs.monitorOf({ id: agentId })
    if (monitor instanceof ConversationMonitor) monitor.toolsListed.resolve()
  }

  private enqueue(row: AgentRow): Promise<void> {
    const { runs, background } = this.deps
    const task = row.queuedTask ?? ''
    const launch = (): Promise<void> => runs.launch(row, task)
    const leave = new AbortController()
    // With no task it only waits for typing, which is never held back.
    const launched = task
      ? this.slots.use(row.id, AbortSignal.any([leave.signal, background.signal]), launch)
      : launch()
    this.queued.set(row.id, { leave, launched })
    background.run(
      'Starting an agent',
      launched.catch(() => {}).finally(() => this.queued.delete(row.id)),
    )
    return launched
  }

  private announce(row: AgentRow): void {
    if (this.deps.background.signal.aborted) return
    const agent = this.describe(row)
    const description = JSON.stringify([agent, row.closed, row.message, row.outbox?.length ?? 0])
    if (this.told.get(row) === description) return
    this.told.set(row, description)
    this.slots.review()
    for (const { projectId = row.projectId, worktreeId } of this.deps.worktrees.taskOf(row.worktreeId))
      this.deps.events.changed('agents', { projectId, worktreeId })
    this.changed.emit(agent)
  }

  private describe(row: AgentRow): Agent {
    const { id, projectId, worktreeId, name, topic, permissionMode, unread, asleep, turn, turns } = row
    const terminal = this.deps.terminals.find(row.terminalId)
    const waitsBecause = this.slots.reasonFor(id)
    const { state, detail } = waitsBecause
      ? { state: 'queued' as const, detail: waitsBecause }
      : this.deps.runs.status(row)
    return {
      ...{ id, projectId, worktreeId, name, topic, permissionMode, unread, asleep, turn, turns, state },
      label: this.deps.programs.adapterOf(name).label,
      job: jobOf(row),
      model: row.model ?? null,
      detail: firstLine(detail),
      resumable: row.sessionId !== null,
      missing: row.missing ?? [],
      died: row.died ?? false,
      limit: row.limit ?? null,
      exitCode: terminal?.exitCode ?? null,
      pid: terminal?.exitCode === null ? terminal.pid : null,
      terminalId: terminal?.id ?? null,
    }
  }
}
