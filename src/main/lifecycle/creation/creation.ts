// The ways in which a worktree comes to be prepared: made anew, retried, restored, trusted, or found half-way.
import { SpinneyError, toFailure } from '../../../shared/errors.ts'
import type { NewWorktree, Worktree } from '../../../shared/methods/worktrees.ts'
import type { Ports } from '../../checkouts/ports/index.ts'
import type { Setup, Setups } from '../../checkouts/setup/index.ts'
import {
  isUntrustedFork,
  newWorktreeId,
  present,
  refuseUntrustedFork,
  titleFrom,
} from '../../checkouts/worktrees/index.ts'
import { HEADS } from '../../platform/git/index.ts'
import { ensureUpstream } from '../../shipping/branches/index.ts'
import { findStart, type Forges } from '../../shipping/forge/index.ts'
import { applyFilters, completeCheckout, unfilteredFiles } from './checkout.ts'
import { refuseForkCommits, rememberFork } from './fork-commits.ts'
import { fetchPullHead, requestFor, sourceFor } from './from-ticket.ts'
import { NEW_INTENT, readIntent, unfinishedCreations, writeIntent, type Intent } from './intents.ts'
import { branchNames, chooseBranch, chooseFolder, nameBesideRemote, survey } from './plan.ts'
import { Preparations, type OnChange, type PreparationDeps, type Run } from './preparations.ts'
import { afterSetup, prepare, rejoinCommands, stageCopy } from './preparing.ts'
import { notStarted } from './progress.ts'
import { reviewProtected } from './protecting.ts'
import { branchStep, checkoutStep, fetchStep, type PreparationJob } from './steps.ts'

type Deps = PreparationDeps & { ports: Ports; setups: Setups; forges: Forges }

interface Arrangement extends Pick<Intent, 'quiet'> {
  /** Takes the place of the project's usual one. */
  parentFolder?: string | null
  /** Takes the place of the project's own. */
  setup?: Setup
}

const interrupted = (): SpinneyError =>
  new SpinneyError(
    'interrupted',
    'Spinney stopped while it prepared this worktree.',
    'Retry, or start anyway.',
  )

export class Creation {
  private readonly deps: Deps
  private readonly preparations: Preparations

  constructor(deps: Deps) {
    this.deps = deps
    this.preparations = new Preparations(deps)
    deps.worktrees.forgotten.on((worktree) => rememberFork(deps, worktree))
  }

  async create(
    asked: NewWorktree,
    onChange: OnChange = () => {},
    { parentFolder, quiet, setup: given }: Arrangement = {},
  ): Promise<Worktree> {
    const { deps } = this
    const { store, worktrees } = deps
    const project = deps.projects.get(asked.projectId)
    const start = await findStart(deps.forges, asked)
    const heldBack = start?.pull?.fork?.trusted === false
    const [setup, found, agent] = await Promise.all([
      given ?? (heldBack ? deps.setups.load(project) : deps.setups.loadTrusted(project)),
      survey(deps.git, project, asked.base ?? start?.pull?.base),
      deps.agents.resolveChoice(asked),
      worktrees.list(project.id),
    ])
    const starts = [found.startAt ?? HEADS + found.base, ...(asked.branch ? [HEADS + asked.branch] : [])]
    if (!heldBack && !asked.trustFork) await refuseForkCommits(deps, project, starts)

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
        preparation: notStarted(setup),
        createdAt: Date.now(),
      })
      writeIntent(store, id, { ...NEW_INTENT, agent: heldBack ? null : agent, quiet })
    })
    const worktree = worktrees.get(id)
    onChange(worktree)

    return this.preparations.run(id, onChange, async (run) => {
      if (heldBack)
        run.progress.warn(
          'It comes from a fork, so no ignored file was copied in and nothing was run. Read it, then trust it in the Git card or with `spinney retry <wt> --trust-fork`.',
        )
      else if (!agent && request.task && request.agent !== 'none')
        run.progress.warn('No agent is installed, so none was started. `spinney doctor` says how to get one.')
      const job = { ...run, project, worktree, setup }
      const checkOut = async (): Promise<void> => {
        await Promise.all([deps.ports.lease(worktree), fetchStep(deps, job, found)])
        const local = found.refs.filter(({ name }) => name.startsWith(HEADS))
        const others = worktrees.known(project.id).filter((other) => other.id !== id)
        const onRemote = deps.fetcher.remoteBranches(project.commonDir)
        const name = start?.pull
          ? branch
          : nameBesideRemote(asked, branch, branchNames(local, others), onRemote)
        if (name !== branch) {
          worktrees.update(id, { branch: name })
          job.worktree = worktrees.get(id)
        }
        const startAt = start?.pull
          ? await fetchPullHead(deps, job, start.pull.remote, start.ticket.number)
          : found.startAt
        const commit = await branchStep(deps, job, { ...request, branch: asked.branch }, startAt)
        const pushTo = worktree.source?.fork ? null : worktree.source?.push
        if (pushTo) await ensureUpstream(deps.git, project.commonDir, branch, pushTo.remote, pushTo.to)
        await checkoutStep(deps, job, commit, request.carryChanges)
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
      await prepare(deps, job, copy.value)
    })
  }

  async retry(id: string, onChange: OnChange = () => {}): Promise<Worktree> {
    const setup = await this.deps.setups.loadTrusted(this.deps.projects.get(this.failed(id).projectId))
    return this.prepareAgain(this.failed(id), onChange, async () => setup)
  }

  /** For any worktree, also one that was made outside Spinney. `quiet`: only a failure is announced. */
  async rerun(id: string, onChange: OnChange = () => {}, quiet: boolean = false): Promise<Worktree> {
    const { store, worktrees, setups, projects } = this.deps
    const setup = await setups.loadTrusted(projects.get(worktrees.get(id).projectId))
    const worktree = present(await worktrees.fresh(id))
    refuseUntrustedFork(worktree)
    if (worktree.isMain)
      throw new SpinneyError(
        'main-checkout',
        'The setup prepares worktrees, and never changes the main checkout.',
        'Name a worktree.',
      )
    if (this.preparations.isUnderWay(id))
      throw new SpinneyError(
        'not-ready',
        `${worktree.title} is being prepared right now.`,
        'Wait for that, or cancel it.',
      )
    // One that failed keeps its intent, and so the agent that still waits for it.
    writeIntent(store, id, { ...(readIntent(store, id) ?? NEW_INTENT), kept: true, quiet })
    worktrees.update(id, { managed: true })
    return this.prepareAgain(worktree, onChange, async () => setup)
  }

  /** Smart Copy and the setup, with no agent, for a checkout that came back from the trash. */
  prepareRestored(id: string, lacksSubmodules: boolean, onChange: OnChange): Promise<Worktree> {
    const { store, worktrees, setups, projects } = this.deps
    const worktree = worktrees.get(id)
    writeIntent(store, id, { ...NEW_INTENT, kept: true, restored: true, incomplete: lacksSubmodules })
    return this.prepareAgain(worktree, onChange, ({ progress }) => {
      progress.set({ steps: [{ name: 'checkout', state: 'done', detail: 'From the trash', progress: null }] })
      return setups.loadTrusted(projects.get(worktree.projectId))
    })
  }

  /** Does what was held back from a fork's pull request, but starts no agent. */
  async trustFork(id: string, onChange: OnChange): Promise<Worktree> {
    const { gate, store, worktrees, setups, projects } = this.deps
    const setup = await setups.loadTrusted(projects.get(worktrees.get(id).projectId))
    const filterWarnings = await gate.change(id, async ({ git, worktree: { source, title } }) => {
      if (!source?.fork || source.fork.trusted || this.preparations.isUnderWay(id))
        throw new SpinneyError(
          'not-a-fork',
          `${title} does not wait to be trusted.`,
          'There is nothing to do.',
        )
      const unfiltered = await unfilteredFiles(git)
      worktrees.update(id, { source: { ...source, fork: { ...source.fork, trusted: true } } })
      return applyFilters(git, unfiltered)
    })
    writeIntent(store, id, { ...NEW_INTENT, kept: true, incomplete: true })
    return this.prepareAgain(worktrees.get(id), onChange, async () => setup, filterWarnings)
  }

  /** Returns warnings. */
  private async complete({ project, worktree, signal }: PreparationJob): Promise<string[]> {
    const { gate, store } = this.deps
    if (!readIntent(store, worktree.id)?.incomplete || isUntrustedFork(worktree)) return []
    const warnings = await gate.change(worktree.id, async ({ git, worktree: { head } }) =>
      head ? completeCheckout(git, project, head, signal) : [],
    )
    writeIntent(store, worktree.id, { incomplete: false })
    return warnings
  }

  private prepareAgain(
    worktree: Worktree,
    onChange: OnChange,
    loadSetup: (run: Run) => Promise<Setup>,
    warnings: string[] = [],
  ): Promise<Worktree> {
    const { deps } = this
    deps.gate.refuseDeleting(worktree.id)
    return this.preparations.run(worktree.id, onChange, async (run) => {
      run.progress.forgetLastRun()
      await this.clearFailure(worktree, run)
      const setup = await loadSetup(run)
      run.progress.restart(setup)
      writeIntent(deps.store, worktree.id, { lockfilesChanged: true })
      const job = {
        ...run,
        project: deps.projects.get(worktree.projectId),
        worktree,
        setup,
        wasWorkedIn: true,
      }
      run.progress.warn(...warnings, ...(await this.complete(job)))
      await prepare(deps, job, await stageCopy(deps, job))
    })
  }

  startAnyway(id: string): Promise<Worktree> {
    const { isolation, environments } = this.deps
    const worktree = this.failed(id)
    return this.preparations.run(
      id,
      () => {},
      async (run) => {
        await this.clearFailure(worktree, run)
        if (isUntrustedFork(worktree)) return
        // Whatever else is missing, its files must not name the main checkout's database.
        const setup = await environments.usableSetup(worktree.projectId)
        await isolation
          .point(worktree, setup, { makeMissingFiles: false })
          .catch((error: unknown) => run.progress.warn(toFailure(error).message))
      },
    )
  }

  /** Resolves once it has stopped and tidied up. False if nothing was under way. */
  cancel(id: string): Promise<boolean> {
    return this.preparations.cancel(id)
  }

  /** Finishes, fails or takes back what the last host left half-way. */
  recover(): void {
    const { store, worktrees, terminals, projects, setups } = this.deps
    for (const id of unfinishedCreations(store)) {
      if (worktrees.get(id).preparation.state !== 'preparing' || this.preparations.isUnderWay(id)) continue
      const terminal = terminals.list(id).find(({ kind, runs }) => kind === 'setup' && !runs)
      const carryOn = async (run: Run): Promise<void> => {
        const step = run.progress.isOver('setup') ? 'migrate' : 'setup'
        const worktree = worktrees.get(id)
        const project = projects.get(worktree.projectId)
        try {
          if (terminal && !run.progress.isOver(step))
            await rejoinCommands(this.deps, { ...run, worktree }, step, terminal.id)
        } finally {
          await reviewProtected(this.deps, { ...run, project, worktree })
        }
        if (!run.progress.isOver('setup')) throw interrupted()
        if (!isUntrustedFork(worktree))
          await afterSetup(this.deps, { ...run, project, worktree, setup: await setups.loadTrusted(project) })
      }
      // The failure is on the worktree, or the worktree is gone.
      this.preparations.run(id, () => {}, carryOn).catch(() => {})
    }
  }

  private failed(id: string): Worktree {
    const worktree = this.deps.worktrees.get(id)
    if (worktree.preparation.state === 'failed') return worktree
    throw new SpinneyError(
      'not-failed',
      `The preparation of ${worktree.title} has not failed.`,
      'To prepare it again all the same, run `spinney setup rerun <wt>`.',
    )
  }

  private async clearFailure({ preparation }: Worktree, { progress }: Run): Promise<void> {
    progress.set({ state: 'preparing', error: null, terminalId: null })
    if (preparation.terminalId) await this.deps.terminals.forget(preparation.terminalId)
  }
}
