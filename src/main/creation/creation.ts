// Until its files are checked out, a worktree that fails is taken back whole. From then on it is kept, with the
// failure and a way to retry. Its agent starts only after the last step.
import { SpinneyError, toFailure } from '../../shared/errors.ts'
import type { NewWorktree, Worktree } from '../../shared/methods/worktrees.ts'
import type { Agents } from '../agents/agents.ts'
import type { Forges } from '../forge/forges.ts'
import { findStart } from '../forge/tickets.ts'
import { readStatus } from '../git/status.ts'
import type { Ports } from '../ports/ports.ts'
import type { Projects } from '../projects/projects.ts'
import type { Setups } from '../setup/setups.ts'
import { present } from '../worktrees/present.ts'
import { newWorktreeId } from '../worktrees/rows.ts'
import type { Worktrees } from '../worktrees/worktrees.ts'
import { completeCheckout } from './checkout.ts'
import { fetchPullHead, requestFor, sourceFor } from './from-ticket.ts'
import {
  clearIntent,
  NEW_INTENT,
  readIntent,
  unfinishedCreations,
  writeIntent,
  type Intent,
} from './intents.ts'
import { titleFrom } from './names.ts'
import { branchNames, chooseBranch, chooseFolder, survey } from './plan.ts'
import { NOT_STARTED, Progress } from './progress.ts'
import {
  awaitSetup,
  branchStep,
  checkoutStep,
  fetchStep,
  placeCopy,
  rollBack,
  setupStep,
  stageCopy,
  type Job,
  type StepDeps,
} from './steps.ts'

type Deps = StepDeps & {
  projects: Projects
  worktrees: Worktrees
  ports: Ports
  setups: Setups
  agents: Agents
  forges: Forges
  /** Runs once the setup is over and before the agent starts, if nobody else has had the worktree yet. */
  onPrepared: (worktree: Worktree) => Promise<void>
}
type OnChange = (worktree: Worktree) => void
interface Arrangement extends Pick<Intent, 'quiet'> {
  /** Takes the place of the project's usual one. */
  parentFolder?: string | null
}
type Run = Pick<Job, 'progress' | 'signal'>

const interrupted = (): SpinneyError =>
  new SpinneyError(
    'interrupted',
    'Spinney stopped while it prepared this worktree.',
    'Retry, or start anyway.',
  )

export class Creation {
  private readonly deps: Deps
  private readonly running = new Map<string, { controller: AbortController; done: Promise<unknown> }>()

  constructor(deps: Deps) {
    this.deps = deps
  }

  async create(
    asked: NewWorktree,
    onChange: OnChange = () => {},
    { parentFolder, quiet }: Arrangement = {},
  ): Promise<Worktree> {
    const { deps } = this
    const { store, worktrees } = deps
    const project = deps.projects.get(asked.projectId)
    const start = await findStart(deps.forges, asked)
    const heldBack = start?.pull?.fork?.trusted === false
    const [setup, found, agent] = await Promise.all([
      heldBack ? deps.setups.load(project) : deps.setups.loadTrusted(project),
      survey(deps.git, project, asked.base ?? start?.pull?.base),
      deps.agents.resolveChoice(asked),
      worktrees.list(project.id),
    ])

    // Nothing is awaited from here to the insert, so creations that run at once never get the same name or folder.
    const checkouts = worktrees.known(project.id)
    const request = start ? requestFor(asked, start, branchNames(found.refs, checkouts)) : asked
    const branch = chooseBranch(request, found.refs, checkouts)
    const path = chooseFolder(
      worktrees.folderFor(project, { worktreeDir: parentFolder ?? setup.worktreeDir }),
      branch,
      checkouts,
    )
    const id = newWorktreeId(branch)
    store.transaction(() => {
      const { task, title = titleFrom(task) } = request
      const preparation = { ...NOT_STARTED, warnings: setup.warnings }
      worktrees.insert({
        id,
        projectId: project.id,
        path,
        branch,
        base: found.base,
        title,
        task,
        source: start ? sourceFor(start, branch) : undefined,
        managed: true,
        pinned: false,
        preparation,
        createdAt: Date.now(),
      })
      writeIntent(store, id, { ...NEW_INTENT, agent: heldBack ? null : agent, quiet })
    })
    const worktree = worktrees.get(id)
    onChange(worktree)

    return this.run(id, onChange, async (run) => {
      if (heldBack)
        run.progress.warn(
          'It comes from a fork, so no ignored file was copied in and nothing was run. Read it, then trust it in the Git card or with `spinney retry <wt> --trust-fork`.',
        )
      else if (!agent && request.task && request.agent !== 'none')
        run.progress.warn('No agent is installed, so none was started. `spinney doctor` says how to get one.')
      const job = { ...run, project, worktree, setup }
      const checkOut = async (): Promise<void> => {
        await Promise.all([deps.ports.lease(worktree), fetchStep(deps, job, found)])
        const startAt = start?.pull
          ? await fetchPullHead(deps, job, start.pull.remote, start.ticket.number)
          : found.startAt
        await checkoutStep(deps, job, await branchStep(deps, job, request, startAt), request.carryChanges)
      }
      const noCheckout = new AbortController()
      const [checkout, copy] = await Promise.allSettled([
        checkOut().catch((error: unknown) => {
          noCheckout.abort()
          throw error
        }),
        stageCopy(deps, { ...job, signal: AbortSignal.any([run.signal, noCheckout.signal]) }),
      ])
      if (checkout.status === 'rejected') {
        if (copy.status === 'fulfilled') await copy.value?.discard()
        throw checkout.reason
      }
      if (copy.status === 'rejected') throw copy.reason
      await placeCopy(deps, job, copy.value)
      await setupStep(deps, job)
    })
  }

  async retry(id: string, onChange: OnChange = () => {}): Promise<Worktree> {
    const { deps } = this
    const project = deps.projects.get(this.failed(id).projectId)
    const setup = await deps.setups.loadTrusted(project)
    const worktree = this.failed(id)
    return this.run(id, onChange, async (run) => {
      await this.clearFailure(worktree, run)
      const job = { ...run, project, worktree, setup }
      if (!run.progress.isOver('copy')) await placeCopy(deps, job, await stageCopy(deps, job))
      if (!run.progress.isOver('setup')) await setupStep(deps, job)
    })
  }

  /** Smart Copy and the setup, with no agent, for a checkout that came back from the trash. */
  prepareRestored(id: string, onChange: OnChange): Promise<Worktree> {
    return this.prepareAgain(id, onChange, 'From the trash', false)
  }

  /** Does what was held back from a fork's pull request, but starts no agent. */
  async trustFork(id: string, onChange: OnChange): Promise<Worktree> {
    const { worktrees, setups, projects } = this.deps
    await setups.loadTrusted(projects.get(worktrees.get(id).projectId))
    const { source, ...worktree } = present(await worktrees.fresh(id))
    if (!source?.fork || source.fork.trusted || this.running.has(id))
      throw new SpinneyError(
        'not-a-fork',
        `${worktree.title} does not wait to be trusted.`,
        'There is nothing to do.',
      )
    worktrees.update(id, { source: { ...source, fork: { ...source.fork, trusted: true } } })
    return this.prepareAgain(id, onChange, `From ${source.fork.repository}`, true)
  }

  private prepareAgain(id: string, onChange: OnChange, from: string, withHooks: boolean): Promise<Worktree> {
    const { deps } = this
    const worktree = deps.worktrees.get(id)
    const project = deps.projects.get(worktree.projectId)
    writeIntent(deps.store, id, { ...NEW_INTENT, kept: true })
    return this.run(id, onChange, async (run) => {
      const steps = NOT_STARTED.steps.filter(({ name }) => name !== 'fetch' && name !== 'branch')
      run.progress.set({
        ...NOT_STARTED,
        steps: steps.map((step) =>
          step.name === 'checkout' ? { ...step, state: 'done', detail: from } : step,
        ),
      })
      const job = { ...run, project, worktree, setup: await deps.setups.loadTrusted(project) }
      if (withHooks && worktree.head)
        run.progress.warn(
          ...(await completeCheckout(deps.git, project, worktree.path, worktree.head, run.signal)),
        )
      await placeCopy(deps, job, await stageCopy(deps, job))
      await setupStep(deps, job)
    })
  }

  startAnyway(id: string): Promise<Worktree> {
    const worktree = this.failed(id)
    return this.run(
      id,
      () => {},
      (run) => this.clearFailure(worktree, run),
    )
  }

  /** Resolves once it has stopped and tidied up. */
  async cancel(id: string): Promise<void> {
    const run = this.running.get(id)
    run?.controller.abort()
    await run?.done.catch(() => {})
  }

  /** Finishes, fails or takes back what the last host left half-way. */
  recover(): void {
    const { store, worktrees, terminals } = this.deps
    for (const id of unfinishedCreations(store)) {
      if (worktrees.get(id).preparation.state !== 'preparing') continue
      const terminal = terminals.list(id).find(({ kind }) => kind === 'setup')
      const carryOn = async (run: Run): Promise<void> => {
        if (terminal) await awaitSetup(this.deps, run, terminal.id)
        else if (!run.progress.steps.every(({ name }) => run.progress.isOver(name))) throw interrupted()
      }
      // The failure is on the worktree, or the worktree is gone.
      this.run(id, () => {}, carryOn).catch(() => {})
    }
  }

  private failed(id: string): Worktree {
    const worktree = this.deps.worktrees.get(id)
    if (worktree.preparation.state === 'failed') return worktree
    throw new SpinneyError(
      'not-failed',
      `The preparation of ${worktree.title} has not failed.`,
      'There is nothing to retry.',
    )
  }

  private async clearFailure({ preparation }: Worktree, { progress }: Run): Promise<void> {
    progress.set({ state: 'preparing', error: null, terminalId: null })
    if (preparation.terminalId) await this.deps.terminals.forget(preparation.terminalId)
  }

  private run(id: string, onChange: OnChange, steps: (run: Run) => Promise<void>): Promise<Worktree> {
    const { worktrees, background } = this.deps
    const controller = new AbortController()
    const run = { progress: new Progress(worktrees, id, onChange), signal: controller.signal }
    const { title } = worktrees.get(id)
    const done = steps(run)
      .then(() => this.finish(id, run))
      .catch((error: unknown) => this.fail(id, run, error))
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

  private async fail(id: string, { progress }: Run, error: unknown): Promise<never> {
    const { worktrees, projects, terminals, events, git, store } = this.deps
    const worktree = worktrees.get(id)
    const failure = toFailure(error)
    const beforeSetup = !progress.isOver('copy') || progress.steps.at(-1)?.state === 'waiting'
    const untouched = async (): Promise<boolean> =>
      terminals.list(id).length === 0 && (await readStatus(git, worktree.path)).length === 0
    if (
      !progress.isOver('checkout') ||
      (failure.code === 'cancelled' && beforeSetup && !readIntent(store, id)?.kept && (await untouched()))
    ) {
      await rollBack(this.deps, projects.get(worktree.projectId), worktree).finally(() =>
        worktrees.forget(id),
      )
      throw error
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
    throw error
  }
}
