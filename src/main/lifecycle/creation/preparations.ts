// Until its files are checked out, a worktree that fails is taken back whole. From then on it is kept, with the
// failure and a way to retry. Its agent starts only after the last step.
import { toFailure } from '../../../shared/errors.ts'
import type { Worktree } from '../../../shared/methods/worktrees.ts'
import type { Projects } from '../../checkouts/projects/index.ts'
import type { Worktrees } from '../../checkouts/worktrees/index.ts'
import { readStatus } from '../../platform/git/index.ts'
import { onceUnlocked } from '../../platform/store/index.ts'
import type { Agents } from '../../running/agents/index.ts'
import { clearIntent, readIntent, writeIntent } from './intents.ts'
import { Progress } from './progress.ts'
import { rollBack, type PreparationJob, type StepDeps } from './steps.ts'

export type PreparationDeps = StepDeps & {
  projects: Projects
  worktrees: Worktrees
  agents: Agents
  /** Runs once the setup is over and before the agent starts, if nobody else has had the worktree yet. */
  onPrepared: (worktree: Worktree) => Promise<void>
}
export type OnChange = (worktree: Worktree) => void
export type Run = Pick<PreparationJob, 'progress' | 'signal'>

/** The preparations that are under way, and how each ends. */
export class Preparations {
  private readonly deps: PreparationDeps
  private readonly running = new Map<string, { controller: AbortController; done: Promise<unknown> }>()

  constructor(deps: PreparationDeps) {
    this.deps = deps
  }

  isUnderWay(id: string): boolean {
    return this.running.has(id)
  }

  /** Resolves once it has stopped and tidied up. False if nothing was under way. */
  async cancel(id: string): Promise<boolean> {
    const run = this.running.get(id)
    run?.controller.abort()
    await run?.done.catch(() => {})
    return run !== undefined
  }

  run(id: string, onChange: OnChange, steps: (run: Run) => Promise<void>): Promise<Worktree> {
    const { worktrees, background } = this.deps
    const controller = new AbortController()
    const run = { progress: new Progress(worktrees, id, onChange), signal: controller.signal }
    const { title } = worktrees.get(id)
    const done = steps(run)
      .then(() => onceUnlocked(() => this.finish(id, run), background.signal))
      .catch(async (error: unknown) => {
        await onceUnlocked(() => this.fail(id, run, error), background.signal)
        throw error
      })
      .finally(() => this.running.delete(id))
    this.running.set(id, { controller, done })
    background.run(
      `Preparing ${title}`,
      done.catch(() => {}),
    )
    return done
  }

  private async finish(id: string, { progress }: Run): Promise<Worktree> {
    const { store, worktrees, agents, events, projects, smartCopy } = this.deps
    const worktree = await worktrees.fresh(id)
    const { agent: choice, kept, quiet } = readIntent(store, id) ?? {}
    if (!kept && this.deps.terminals.list(id).length === 0) await this.deps.onPrepared(worktree)
    const place = { projectId: worktree.projectId, worktreeId: id }
    // After a crash at this very point the agent is there already.
    const agent =
      choice && (agents.list(place)[0] ?? (await agents.start(worktree, { ...choice, task: worktree.task })))
    store.transaction(() => {
      clearIntent(store, id)
      progress.set({ state: 'ready' })
    })
    const skipped = progress.steps.some(({ name }) => !progress.isOver(name))
    const next = agent
      ? `${agent.label} is ${agent.state === 'queued' ? 'queued' : 'starting'}.`
      : 'The worktree is ready.'
    if (!quiet)
      events.notice(skipped ? 'Setup skipped' : 'Setup finished', `${worktree.title}: ${next}`, place)
    smartCopy.prepareSpare(projects.get(worktree.projectId))
    return worktrees.get(id)
  }

  private async fail(id: string, { progress }: Run, error: unknown): Promise<void> {
    const { worktrees, projects, terminals, events, git, store } = this.deps
    const worktree = worktrees.get(id)
    const failure = toFailure(error)
    const beforeSetup = !progress.isOver('copy') || progress.find('setup')?.state === 'waiting'
    const untouched = async (): Promise<boolean> =>
      terminals.list(id).length === 0 && (await readStatus(git, worktree.path)).length === 0
    // One that was made outside Spinney has no such step.
    const isHalfMade = progress.find('checkout') !== undefined && !progress.isOver('checkout')
    if (
      isHalfMade ||
      (failure.code === 'cancelled' && beforeSetup && !readIntent(store, id)?.kept && (await untouched()))
    ) {
      await rollBack(this.deps, projects.get(worktree.projectId), worktree).finally(() =>
        worktrees.forget(id),
      )
      return
    }
    const steps = progress.steps.map((step) =>
      step.state === 'running' ? { ...step, state: 'failed' as const } : step,
    )
    writeIntent(store, id, { kept: true })
    progress.set({ state: 'failed', error: failure, steps })
    if (failure.code !== 'cancelled')
      events.notice('Setup failed', `${worktree.title}: ${failure.message.split('\n')[0]}`, {
        failed: true,
        projectId: worktree.projectId,
        worktreeId: id,
      })
  }
}
