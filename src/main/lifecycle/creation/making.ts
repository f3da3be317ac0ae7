// A new worktree: what is checked beforehand, its row, and then its branch, files and setup.
import { abortable } from '../../../shared/abortable.ts'
import type { AgentChoice } from '../../../shared/methods/programs.ts'
import type { Project } from '../../../shared/methods/projects.ts'
import type { NewWorktree, Worktree } from '../../../shared/methods/worktrees.ts'
import type { Ports } from '../../checkouts/ports/index.ts'
import type { Setup, Setups } from '../../checkouts/setup/index.ts'
import { branchOf, newWorktreeId, titleFrom } from '../../checkouts/worktrees/index.ts'
import { HEADS } from '../../platform/git/index.ts'
import { ensureUpstream } from '../../shipping/branches/index.ts'
import { findStart, type Forges, type Start } from '../../shipping/forge/index.ts'
import { refuseForkCommits } from './fork-commits.ts'
import { fetchPullHead, sourceFor } from './from-ticket.ts'
import { NEW_INTENT, writeIntent, type Intent } from './intents.ts'
import { branchNames, nameBesideRemote, survey, type Survey } from './plan.ts'
import type { OnChange, PreparationDeps, Preparations } from './preparations.ts'
import { prepare, stageCopy } from './preparing.ts'
import { notStarted } from './progress.ts'
import { branchStep, checkoutStep, fetchStep, type PreparationJob } from './steps.ts'

export type MakingDeps = PreparationDeps & {
  ports: Ports
  setups: Setups
  forges: Forges
  preparations: Preparations
  /** The folders that the trash would bring bundles back to. */
  reservedFolders: () => string[]
}

export interface Arrangement extends Pick<Intent, 'quiet'> {
  /** Takes the place of the project's usual one. */
  parentFolder?: string | null
  /** Takes the place of the project's own. */
  setup?: Setup
}

export interface Planned {
  asked: NewWorktree
  project: Project
  start: Start | null
  /** It is a fork's pull request that is not trusted. */
  heldBack: boolean
  setup: Setup
  found: Survey
  agent: AgentChoice | null
}

/** Where a worktree that is made with others waits for them. */
export interface Together {
  /** Once all have heard from their remotes: the branch name that they take. */
  branch: () => Promise<string>
  /** Once all have their files. */
  checkedOut: () => Promise<void>
  /** This one will not get there. */
  giveUp: () => void
}

interface Making {
  id: string
  /** What was asked, with what an issue or a pull request adds. */
  request: NewWorktree
  onChange: OnChange
  together?: Together
}

export async function planWorktree(deps: MakingDeps, asked: NewWorktree, given?: Setup): Promise<Planned> {
  const project = deps.projects.get(asked.projectId)
  const start = await findStart(deps.forges, asked)
  const heldBack = start?.pull?.fork?.trusted === false
  const [setup, found, agent] = await Promise.all([
    given ?? (heldBack ? deps.setups.load(project) : deps.setups.loadTrusted(project)),
    survey(deps.git, project, asked.base ?? start?.pull?.base),
    deps.agents.resolveChoice(asked),
    deps.worktrees.list(project.id),
  ])
  const starts = [found.startAt ?? HEADS + found.base, ...(asked.branch ? [HEADS + asked.branch] : [])]
  if (!heldBack && !asked.trustFork) await refuseForkCommits(deps, project, starts)
  return { asked, project, start, heldBack, setup, found, agent }
}

/** Returns its id. */
export function register(
  { store, worktrees }: MakingDeps,
  { project, start, heldBack, setup, found, agent }: Planned,
  { request, branch, path }: { request: NewWorktree; branch: string; path: string },
  intent: Partial<Intent>,
): string {
  const id = newWorktreeId(branch)
  const { task, title = titleFrom(task) } = request
  store.transaction(() => {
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
    writeIntent(store, id, { ...NEW_INTENT, agent: heldBack ? null : agent, ...intent })
  })
  return id
}

/** The names that its branch must avoid, once the remote has said which it has. */
export function takenNames(
  { worktrees, fetcher }: MakingDeps,
  { project, found }: Planned,
  id: string,
): { here: string[]; onRemote: string[] } {
  const local = found.refs.filter(({ name }) => name.startsWith(HEADS))
  const others = worktrees.known(project.id).filter((other) => other.id !== id)
  return { here: branchNames(local, others), onRemote: fetcher.remoteBranches(project.commonDir) }
}

async function checkOut(
  deps: MakingDeps,
  planned: Planned,
  { id, request, together }: Making,
  job: PreparationJob,
): Promise<void> {
  const { asked, project, start, found } = planned
  const { worktree, signal } = job
  await Promise.all([deps.ports.lease(worktree), fetchStep(deps, job, found)])
  const branch = together ? await abortable(together.branch(), signal) : branchOf(worktree)
  const { here, onRemote } = takenNames(deps, planned, id)
  const name = start?.pull ? branch : nameBesideRemote(asked, branch, here, onRemote)
  if (name !== worktree.branch) {
    deps.worktrees.update(id, { branch: name })
    job.worktree = deps.worktrees.get(id)
  }
  const startAt = start?.pull
    ? await fetchPullHead(deps, job, start.pull.remote, start.ticket.number)
    : found.startAt
  const commit = await branchStep(deps, job, { ...request, branch: asked.branch }, startAt)
  const pushTo = worktree.source?.fork ? null : worktree.source?.push
  if (pushTo) await ensureUpstream(deps.git, project.commonDir, branch, pushTo.remote, pushTo.to)
  await checkoutStep(deps, job, commit, { carryChanges: request.carryChanges, onFiles: together?.checkedOut })
}

export function make(deps: MakingDeps, planned: Planned, making: Making): Promise<Worktree> {
  const { project, setup, heldBack, agent } = planned
  const { id, request, onChange, together } = making
  return deps.preparations.run(id, onChange, async (run) => {
    const noCheckout = new AbortController()
    const giveUp = (error: unknown): never => {
      together?.giveUp()
      noCheckout.abort()
      throw error
    }
    const job = { ...run, project, worktree: deps.worktrees.get(id), setup }
    async function begin(): Promise<void> {
      if (heldBack)
        run.progress.warn(
          'It comes from a fork, so no ignored file was copied in and nothing was run. Read it, then trust it in the Git card or with `spinney retry <wt> --trust-fork`.',
        )
      else if (!agent && request.task && request.agent !== 'none')
        run.progress.warn('No agent is installed, so none was started. `spinney doctor` says how to get one.')
      await checkOut(deps, planned, making, job)
    }
    const [checkout, copy] = await Promise.allSettled([
      begin().catch(giveUp),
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
