// Keeps what runs equal to what the scheduler asks for. A step that is no longer asked for is aborted, and its result
// is dropped.
import { untilAborted } from '../../../shared/peer.ts'
import { count, firstLine } from '../../../shared/text.ts'
import { onceWritable } from '../../platform/store/index.ts'
import { Signal } from '../../platform/system/index.ts'
import type { Usage } from '../../running/usage/index.ts'
import { agentOf, isAgentStage, laneAgentId, type GroupState, type GroupStep } from './model.ts'
import { nextSteps, startable } from './scheduler.ts'
import { runStep, type StepDeps } from './steps.ts'
import { takeUpLanes } from './taking-up.ts'

export type RunnerDeps = StepDeps & { usage: Usage; settingsChanged: Signal<void> }

export class Runner {
  /** It has looked at every group, and started what there was to start. */
  readonly settled = new Signal<void>()
  private readonly deps: RunnerDeps
  /** The groups that the last host left with work to do. They wait for the user's word. */
  private readonly paused = new Set<string>()
  /** By group and step. A group that only waits for room has an entry too, which keeps the host alive. */
  private readonly running = new Map<string, AbortController>()
  /** By group, the agents that it needed when last looked at. */
  private readonly needed = new Map<string, string[]>()
  private readonly closing = new Map<string, Promise<void>>()
  /** The agents that are being replaced, whose steps do not run meanwhile. */
  private readonly held = new Set<string>()
  private scheduled = false

  constructor(deps: RunnerDeps) {
    this.deps = deps
  }

  /** Call it once all else is recovered. */
  start(): void {
    const { journal, agents, usage, tasks, landing, settingsChanged } = this.deps
    const handedOver = journal.takeHandedOver()
    for (const group of journal.all())
      if (nextSteps(group, Infinity).length > 0 && !handedOver.includes(group.id)) this.paused.add(group.id)
    for (const signal of [
      journal.changed,
      agents.changed,
      usage.recorded,
      tasks.changed,
      landing.changed,
      settingsChanged,
    ])
      signal.on(() => this.soon())
    this.review()
  }

  /** Groups go on under the next host, unless the user is stopping everything. */
  stop(): void {
    const { journal, background } = this.deps
    journal.handOver(
      background.forGood ? [] : journal.all().flatMap(({ id }) => (this.paused.has(id) ? [] : [id])),
    )
  }

  isPaused({ id }: GroupState): boolean {
    return this.paused.has(id)
  }

  unpause(id: string): void {
    this.paused.delete(id)
    this.soon()
  }

  /** Stops a group's steps and its agents. Their conversations can be resumed. */
  async halt(id: string, reason: string): Promise<void> {
    const { briefed } = this.deps.journal.record(id, { type: 'halted', state: 'stopped', reason })
    this.paused.delete(id)
    for (const [key, controller] of this.running) if (key.startsWith(id)) controller.abort()
    await this.close(Object.keys(briefed))
  }

  /** Keeps the jobs of these agents from running, and from taking their end for a failure. */
  async without<Result>(agentIds: string[], work: () => Promise<Result>): Promise<Result> {
    for (const id of agentIds) this.held.add(id)
    try {
      this.review()
      return await work()
    } finally {
      for (const id of agentIds) this.held.delete(id)
      this.soon()
    }
  }

  async close(agentIds: string[]): Promise<void> {
    const { agents, background } = this.deps
    for (const id of agentIds.filter((each) => agents.find(each) && !this.closing.has(each))) {
      const closed = agents.close(id).finally(() => this.closing.delete(id))
      background.run('Closing an agent', closed)
      this.closing.set(
        id,
        closed.catch(() => {}),
      )
    }
    await Promise.all(agentIds.flatMap((id) => this.closing.get(id) ?? []))
  }

  tokensOf({ briefed }: GroupState): number {
    return this.deps.usage.summary({ agentIds: Object.keys(briefed) }).total.tokens
  }

  /** The free slots, less those that lanes on their way to a first agent will take. */
  room(): number {
    const { journal, agents } = this.deps
    const onTheirWay = journal
      .all()
      .filter((group) => !group.halt && !this.isPaused(group))
      .flatMap((group) =>
        group.lanes.filter((lane) => {
          const { stage, coded } = lane
          return (
            stage === 'prepare' ||
            (stage === 'stack' && !coded) ||
            (isAgentStage(stage) && !agents.find(laneAgentId(group, lane, stage)))
          )
        }),
      )
    return agents.slots.free - onTheirWay.length
  }

  /** Looks at every group again, once this turn of the event loop is over. */
  soon(): void {
    if (this.scheduled) return
    this.scheduled = true
    setImmediate(() => {
      const { background, log } = this.deps
      this.scheduled = false
      if (background.signal.aborted) return
      onceWritable(() => this.review(), background.signal).catch((error: unknown) =>
        log('Reviewing groups', error),
      )
    })
  }

  private review(): void {
    const { journal, background } = this.deps
    const wanted = new Map<string, { label: string; run: (signal: AbortSignal) => Promise<void> }>()
    for (const { id } of journal.all().filter((group) => !this.isPaused(group))) {
      const steps = this.decide(id)
      const group = journal.get(id)
      const label = `Group: ${firstLine(group.goal, 60)}`
      for (const step of steps.filter((each) => !this.held.has(agentOf(group, each) ?? '')))
        wanted.set(`${id}:${step.key}`, { label, run: (signal) => this.run(group, step, signal) })
      if (!group.halt && (steps.length > 0 || startable(group).length > 0))
        wanted.set(id, { label, run: untilAborted })
      this.tidy(group, steps)
    }
    for (const [key, controller] of this.running) {
      if (wanted.has(key)) continue
      controller.abort()
      this.running.delete(key)
    }
    for (const [key, { label, run }] of wanted) {
      if (this.running.get(key)?.signal.aborted === false) continue
      const controller = new AbortController()
      this.running.set(key, controller)
      background.run(label, run(AbortSignal.any([controller.signal, background.signal])))
    }
    this.settled.emit()
  }

  /** Records the decisions that take no work, and returns the steps that do. */
  private decide(id: string): GroupStep[] {
    const { journal } = this.deps
    takeUpLanes(this.deps, id)
    for (;;) {
      const group = journal.get(id)
      const steps = nextSteps(group, this.room())
      const decision = steps.find((step) => step.type === 'record')
      if (
        group.budget !== null &&
        steps.some((step) => agentOf(group, step)) &&
        this.tokensOf(group) >= group.budget
      ) {
        void this.halt(id, `Its budget of ${count(group.budget, 'token')} is used up.`)
      } else if (decision) journal.record(id, decision.entry)
      else return steps
    }
  }

  private async run(group: GroupState, step: GroupStep, signal: AbortSignal): Promise<void> {
    const { journal } = this.deps
    await this.closing.get(agentOf(group, step) ?? '')
    const entry = await runStep(this.deps, group, step, signal)
    await onceWritable(() => {
      const now = journal.find(group.id)
      if (signal.aborted || !now || !nextSteps(now, 0).some(({ key }) => key === step.key)) return
      journal.record(group.id, entry)
      // The same step may be asked for again, as the desk is after it was deleted.
      this.running.delete(`${group.id}:${step.key}`)
    }, signal)
  }

  /** Brings tasks and agents in line with the journal, so that a crash between the two leaves nothing behind. */
  private tidy(group: GroupState, steps: GroupStep[]): void {
    const { tasks } = this.deps
    for (const { taskId, stage, worktreeId } of group.lanes) {
      const task = tasks.find(group.projectId, taskId)
      if (!task || task.done) continue
      const held = task.holder?.id === group.id
      if (stage === 'landed') tasks.update(task, { done: true, holder: null })
      else if (stage === 'skipped') {
        if (held) tasks.update(task, { holder: null })
      } else if (!held || task.worktreeId !== worktreeId)
        tasks.update(task, { worktreeId, holder: { kind: 'group', id: group.id, label: 'its lane' } })
    }
    // A coder stays until its lane is over, and an agent that is stuck stays to be looked at. The rest free their memory.
    if (group.halt) return
    const needed = [
      ...steps.flatMap((step) => agentOf(group, step) ?? []),
      ...group.lanes.flatMap((lane) => {
        const stuck =
          lane.stage === 'failed' && isAgentStage(lane.retryAt)
            ? [laneAgentId(group, lane, lane.retryAt)]
            : []
        return lane.stage === 'landed' || lane.stage === 'skipped'
          ? []
          : [laneAgentId(group, lane, 'implement'), ...stuck]
      }),
    ]
    void this.close(this.needed.get(group.id)?.filter((id) => !needed.includes(id)) ?? [])
    this.needed.set(group.id, needed)
  }
}
