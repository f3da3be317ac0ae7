// The ways in which a worktree comes to be prepared: made anew, retried, restored, trusted, or found half-way.
import { SpinneyError, toFailure } from '../../../shared/errors.ts'
import { memberIds } from '../../../shared/members.ts'
import type { NewMember, NewWorktree, Worktree } from '../../../shared/methods/worktrees.ts'
import type { Setup } from '../../checkouts/setup/index.ts'
import { isUntrustedFork, present, refuseUntrustedFork } from '../../checkouts/worktrees/index.ts'
import { createBundle } from './bundles.ts'
import { applyFilters, completeCheckout, unfilteredFiles } from './checkout.ts'
import { rememberFork } from './fork-commits.ts'
import { requestFor } from './from-ticket.ts'
import { NEW_INTENT, readIntent, unfinishedCreations, writeIntent } from './intents.ts'
import { addMember } from './joining.ts'
import { make, planWorktree, register, type Arrangement, type MakingDeps } from './making.ts'
import { branchNames, chooseBranch, chooseFolder } from './plan.ts'
import { Preparations, type OnChange, type Run } from './preparations.ts'
import { afterSetup, prepare, rejoinCommands, stageCopy } from './preparing.ts'
import { reviewProtected } from './protecting.ts'
import type { PreparationJob } from './steps.ts'

const interrupted = (): SpinneyError =>
  new SpinneyError(
    'interrupted',
    'Spinney stopped while it prepared this worktree.',
    'Retry, or start anyway.',
  )

export class Creation {
  private readonly deps: MakingDeps
  private readonly preparations: Preparations

  constructor(deps: Omit<MakingDeps, 'preparations'>) {
    this.preparations = new Preparations(deps)
    this.deps = { ...deps, preparations: this.preparations }
    deps.worktrees.forgotten.on((worktree) => rememberFork(deps, worktree))
  }

  async create(
    asked: NewWorktree,
    onChange: OnChange = () => {},
    arrangement: Arrangement = {},
  ): Promise<Worktree> {
    const { deps } = this
    if (asked.with?.length) return createBundle(deps, asked, onChange, arrangement)
    const { parentFolder, quiet } = arrangement
    const planned = await planWorktree(deps, asked, arrangement.setup)
    const { project, setup, start, found } = planned

    // Nothing is awaited from here to the insert, so creations that run at once never get the same name or folder.
    const checkouts = deps.worktrees.known(project.id)
    const request = start ? requestFor(asked, start, branchNames(found.refs, checkouts)) : asked
    const branch = chooseBranch(request, found.refs, checkouts)
    const path = chooseFolder(
      deps.worktrees.folderFor(project, { worktreeDir: parentFolder ?? setup.worktreeDir }),
      branch,
      checkouts,
    )
    const id = register(deps, planned, { request, branch, path }, { quiet })
    onChange(deps.worktrees.get(id))
    return make(deps, planned, { id, request, onChange })
  }

  /** Gives a task another repository, with no agent of its own. */
  addMember(worktreeId: string, member: NewMember, onChange: OnChange): Promise<Worktree> {
    return addMember(this.deps, worktreeId, member, onChange)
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
  prepareRestored(
    id: string,
    { lacksSubmodules, othersBack }: { lacksSubmodules: boolean; othersBack: Promise<unknown> },
    onChange: OnChange,
  ): Promise<Worktree> {
    const { store, worktrees, setups, projects } = this.deps
    const worktree = worktrees.get(id)
    writeIntent(store, id, { ...NEW_INTENT, kept: true, restored: true, incomplete: lacksSubmodules })
    return this.prepareAgain(worktree, onChange, async ({ progress }) => {
      progress.set({ steps: [{ name: 'checkout', state: 'done', detail: 'From the trash', progress: null }] })
      await othersBack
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
        worktree: deps.worktrees.get(worktree.id),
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

  /** Of all the members of its task. Resolves once they have stopped and tidied up. False if none was under way. */
  async cancel(id: string): Promise<boolean> {
    const { worktrees } = this.deps
    const ids = worktrees.exists(id) ? memberIds(worktrees.get(id)) : [id]
    return (await Promise.all(ids.map((each) => this.preparations.cancel(each)))).includes(true)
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
