// Until its files are checked out, a worktree that fails is taken back whole, unless someone has worked there. From
// then on it is kept, with the failure and a way to retry. Its agent starts only after the last step.
import { toFailure } from '../../../shared/errors.ts'
import type { Failure } from '../../../shared/failure.ts'
import { aboutMember } from '../../../shared/members.ts'
import type { Agent } from '../../../shared/methods/agents.ts'
import type { AgentChoice } from '../../../shared/methods/programs.ts'
import type { Worktree } from '../../../shared/methods/worktrees.ts'
import { firstLine } from '../../../shared/text.ts'
import type { Projects } from '../../checkouts/projects/index.ts'
import type { Worktrees } from '../../checkouts/worktrees/index.ts'
import { onceWritable } from '../../platform/store/index.ts'
import { KeyedQueue, tendReserve } from '../../platform/system/index.ts'
import type { Agents } from '../../running/agents/index.ts'
import { MARK_AS_SEEN, type Inbox } from '../../running/inbox/index.ts'
import { fillGaps, holdsWork } from './half-made.ts'
import { clearIntent, readIntent, writeIntent } from './intents.ts'
import { Progress } from './progress.ts'
import { rollBack, type PreparationJob, type StepDeps } from './steps.ts'

export type PreparationDeps = StepDeps & {
  projects: Projects
  worktrees: Worktrees
  agents: Agents
  onPreparing: (worktreeId: string) => void
  inbox: Inbox
  /** Runs once the setup is over and before the agent starts, if nobody else has had the worktree yet. */
  onPrepared: (worktree: Worktree) => void
}
export type OnChange = (worktree: Worktree) => void
export type Run = Pick<PreparationJob, 'progress' | 'signal'>

/** One that was made outside Spinney has no such step. */
const isHalfMade = (progress: Progress): boolean =>
  progress.find('checkout') !== undefined && !progress.isOver('checkout')

/** The preparations that are under way, and how each ends. */
export class Preparations {
  private readonly deps: PreparationDeps
  private readonly running = new Map<string, { controller: AbortController; done: Promise<unknown> }>()
  /** The members of a bundle finish in turn, so that exactly one finds the others ready. */
  private readonly finishing = new KeyedQueue()
  private readonly failuresShown = new Map<string, AbortController>()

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
    this.deps.onPreparing(id)
    this.failuresShown.get(id)?.abort()
    const controller = new AbortController()
    const run = { progress: new Progress(worktrees, id, onChange), signal: controller.signal }
    const { title, folder = id } = worktrees.get(id)
    const finish = (): Promise<Worktree> => this.finishing.run(folder, () => this.finish(id, run))
    const result = Promise.withResolvers<Worktree>()
    const done = steps(run)
      .then(() => onceWritable(finish, background.signal))
      .catch(async (error: unknown) => {
        let isFirstTry = true
        const fail = (): Promise<void> =>
          this.fail(id, run, error, isFirstTry).catch((fault: unknown) => {
            isFirstTry = false
            // The disk may stay full until the caller has heard of it.
            if (toFailure(fault).code === 'disk-full') result.reject(fault)
            throw fault
          })
        await onceWritable(fail, background.signal)
        throw error
      })
      .finally(() => this.running.delete(id))
    done.then(result.resolve, result.reject)
    this.running.set(id, { controller, done })
    background.run(
      `Preparing ${title}`,
      done.catch(() => {}),
    )
    return result.promise
  }

  private async finish(id: string, { progress }: Run): Promise<Worktree> {
    const { store, worktrees, agents, events, projects, smartCopy } = this.deps
    const worktree = await worktrees.fresh(id)
    const { agent: choice, agentIn = id, kept, quiet } = readIntent(store, id) ?? {}
    if (!kept && this.deps.terminals.list(id).length === 0) this.deps.onPrepared(worktree)
    const place = { projectId: worktree.projectId, worktreeId: id }
    const isLast = worktrees
      .membersOf(worktree)
      .every((other) => other.id === id || other.preparation.state === 'ready' || other.missing)
    const start = (chosen: AgentChoice): Promise<Agent> =>
      agents.start(worktrees.exists(agentIn) ? worktrees.get(agentIn) : worktree, {
        ...chosen,
        task: worktree.task,
      })
    // After a crash at this very point the agent is there already.
    const agent = isLast && choice && (agents.list({ worktreeId: id })[0] ?? (await start(choice)))
    store.transaction(() => {
      clearIntent(store, id)
      progress.set({ state: 'ready' })
    })
    const skipped = progress.steps.some(({ name }) => !progress.isOver(name))
    const next = agent
      ? `${agent.label} is ${agent.state === 'queued' ? 'queued' : 'starting'}.`
      : 'The worktree is ready.'
    if (!quiet && isLast)
      events.notice(skipped ? 'Setup skipped' : 'Setup finished', `${worktree.title}: ${next}`, {
        ...place,
        fleeting: true,
      })
    smartCopy.prepareSpare(projects.get(worktree.projectId))
    return worktrees.get(id)
  }

  private async mayTakeBack(
    worktree: Worktree,
    progress: Progress,
    cause: string,
    isAtOnce: boolean,
  ): Promise<boolean> {
    const { terminals, git, store } = this.deps
    const intent = readIntent(store, worktree.id)
    if (intent?.kept) return false
    const beforeSetup = !progress.isOver('copy') || progress.find('setup')?.state === 'waiting'
    const isUnwanted = cause === 'cancelled' && beforeSetup
    if (!isHalfMade(progress) && !isUnwanted) return false
    const hasStood = cause === 'interrupted' || (cause === 'other-member-failed' && !intent?.carried)
    // It failed just now, while Git wrote its files, so a file that differs is one that Git cut short.
    if (isHalfMade(progress) && isAtOnce && !hasStood && !intent?.incomplete) return true
    if (terminals.list(worktree.id).length > 0) return false
    const startedAt = intent?.checksOut ?? null
    const look = git.afterEarlierHosts(worktree.path).then(() => holdsWork(git, worktree, startedAt))
    return !(await look.catch(() => true))
  }

  private async fail(id: string, { progress }: Run, error: unknown, isAtOnce: boolean): Promise<void> {
    const { home, worktrees, projects, gate, store, log } = this.deps
    const worktree = worktrees.get(id)
    const failure = toFailure(error)
    tendReserve(home)
    if (await this.mayTakeBack(worktree, progress, failure.code, isAtOnce)) {
      await rollBack(this.deps, projects.get(worktree.projectId), worktree).catch((fault: unknown) => {
        if (toFailure(fault).code === 'disk-full') throw fault
        log('Taking a worktree back', fault)
      })
      return worktrees.forget(id)
    }
    if (isHalfMade(progress)) {
      await gate
        .fill(id, ({ git }) => fillGaps(git))
        .catch((fault: unknown) => log('Finishing a checkout', fault))
      writeIntent(store, id, { incomplete: true })
      progress.step('checkout', 'done', 'Interrupted, and kept since it holds changes')
    }
    const steps = progress.steps.map((step) =>
      step.state === 'running' ? { ...step, state: 'failed' as const } : step,
    )
    writeIntent(store, id, { kept: true })
    progress.set({ state: 'failed', error: failure, steps })
    if (failure.code !== 'cancelled') this.tellOfFailure(worktree, failure)
  }

  private tellOfFailure(worktree: Worktree, { code, message }: Failure): void {
    const { events, inbox } = this.deps
    const { id: worktreeId, projectId, title } = worktree
    const why = aboutMember(worktree, firstLine(message))
    events.notice('Setup failed', `${title}: ${why}`, { failed: true, projectId, worktreeId, about: 'setup' })
    // The user has just said no themselves.
    if (code === 'declined') return
    const withdraw = new AbortController()
    this.failuresShown.set(worktreeId, withdraw)
    const news = { kind: 'failed', title: 'Setup failed', note: why, choices: [MARK_AS_SEEN], quiet: true }
    const forget = (): void =>
      void (this.failuresShown.get(worktreeId) === withdraw && this.failuresShown.delete(worktreeId))
    inbox.ask({ ...news, worktreeId }, withdraw.signal).then(forget, forget)
  }
}
