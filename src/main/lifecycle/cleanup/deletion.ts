// Decides whether a worktree may go, stops what runs there, and hands it to the trash.
import { existsSync } from 'node:fs'
import { SpinneyError, toFailure } from '../../../shared/errors.ts'
import type { Finding, Removal, RemovalRequest } from '../../../shared/methods/cleanup.ts'
import type { Project } from '../../../shared/methods/projects.ts'
import type { Worktree } from '../../../shared/methods/worktrees.ts'
import { whatForcingDoes } from '../../../shared/findings.ts'
import { count, listSome } from '../../../shared/text.ts'
import { runCleanup, type Environments } from '../../checkouts/environments/index.ts'
import type { Projects } from '../../checkouts/projects/index.ts'
import type { Setup, Setups } from '../../checkouts/setup/index.ts'
import { isUntrustedFork, type CheckoutGate } from '../../checkouts/worktrees/index.ts'
import type { Foundations } from '../../platform/foundations.ts'
import { detectBase } from '../../platform/git/index.ts'
import { draftsOf } from '../../platform/settings/index.ts'
import { folderJob, newId, tendReserve } from '../../platform/system/index.ts'
import type { Stacks } from '../../shipping/branches/index.ts'
import { refusalFor, type AssessDeps } from './assess.ts'
import { toldAttachments } from './belongings.ts'
import {
  branchConfig,
  deleteRemoteBranch,
  planBranches,
  type BranchDeps,
  type BranchPlan,
} from './branches.ts'
import type { Entry } from './entries.ts'
import { detachedCommits, inspect, type Inspection } from './inspect.ts'
import { findGitName } from './keep-objects.ts'
import { processesIn } from './processes.ts'
import { reproducible } from './reproducible.ts'
import type { Trash } from './trash.ts'

type Deps = Foundations &
  AssessDeps &
  BranchDeps & {
    projects: Projects
    setups: Setups
    environments: Environments
    trash: Trash
    gate: CheckoutGate
    stacks: Stacks
    stopApps: (worktreeId: string) => Promise<void>
  }

const CLEANUP_LIMIT_MS = 10 * 60_000

function refuseFindings(worktree: Worktree, findings: Finding[], force: boolean): void {
  const blocking = findings.filter(({ savable }) => !force || !savable)
  if (blocking.length === 0) return
  const onlyProcesses = blocking.every(({ kind }) => kind === 'process')
  throw new SpinneyError(
    onlyProcesses ? 'worktree-in-use' : 'unsaved-work',
    [
      `${worktree.title} ${onlyProcesses ? 'is in use' : 'holds work that exists nowhere else'}:`,
      ...blocking.map(({ text }) => `• ${text}`),
    ].join('\n'),
    blocking.every(({ savable }) => savable)
      ? `Deal with it first, or delete anyway (--force). ${whatForcingDoes(blocking)}`
      : 'End or move what is listed first: it cannot be kept in the trash.',
  )
}

export class Deletion {
  private readonly deps: Deps

  constructor(deps: Deps) {
    this.deps = deps
  }

  async inspect(worktree: Worktree, callerPid?: number): Promise<Inspection> {
    const { git, store, projects, environments, terminals } = this.deps
    const { commonDir } = projects.get(worktree.projectId)
    const setup = await environments.usableSetup(worktree.projectId)
    const { findings, disposable } = worktree.missing
      ? { findings: await detachedCommits(git, commonDir, worktree), disposable: [] }
      : await inspect(git, commonDir, worktree, setup.disposable)
    const drafts = [...new Set(draftsOf(store, worktree.id).map(({ path }) => path))]
    if (drafts.length > 0) {
      const text = `Unsaved edits to ${count(drafts.length, 'file')} in the Files card: ${listSome(drafts)}`
      findings.push({ kind: 'drafts', text, savable: true })
    }
    if (!worktree.missing) findings.push(...(await processesIn(terminals, worktree, callerPid)))
    return { findings, disposable }
  }

  /** `approved` runs once nothing blocks the deletion, before anything is stopped. */
  remove(request: RemovalRequest, askingAgent?: string, approved?: () => Promise<void>): Promise<Removal> {
    const { worktrees, background } = this.deps
    const { title } = worktrees.get(request.worktreeId)
    const removal = this.run(request, askingAgent, approved)
    background.run(
      `Deleting ${title}`,
      removal.catch(() => {}),
    )
    return removal
  }

  private async run(
    request: RemovalRequest,
    askingAgent?: string,
    approved?: () => Promise<void>,
  ): Promise<Removal> {
    const { home, git, gate, projects, worktrees, terminals, trash } = this.deps
    const { worktreeId, force, remote, skipCleanup, callerPid } = request
    gate.refuseDeleting(worktreeId)
    tendReserve(home)
    await trash.settleAll()
    const project = projects.present(worktrees.get(worktreeId).projectId)
    // What was stacked on it may have no need of it any more.
    await this.deps.stacks.follow(project.id)
    const defaultBase = await detectBase(git, project.commonDir)
    const check = async (): Promise<[Worktree, Inspection]> => {
      const worktree = await worktrees.fresh(worktreeId)
      const refusal = refusalFor(this.deps, worktree, defaultBase, askingAgent)
      if (refusal)
        throw new SpinneyError(
          refusal.code,
          `${worktree.title} cannot be deleted. ${refusal.message}`,
          refusal.hint,
        )
      const inspection = await this.inspect(worktree, callerPid)
      refuseFindings(worktree, inspection.findings, force)
      return [worktree, inspection]
    }

    const cleanupFor = async (worktree: Worktree): Promise<Setup | null> =>
      skipCleanup || worktree.missing || isUntrustedFork(worktree) ? null : this.setupWithCleanup(project)

    // The user may take hours to answer, so the gate stays open until they have.
    if (approved) {
      const [asked] = await check()
      await cleanupFor(asked)
      await approved()
    }
    return gate.delete(worktreeId, async () => {
      const [before] = await check()
      const setup = await cleanupFor(before)
      const plan = await planBranches(this.deps, project, before, remote)
      await this.deps.stopApps(worktreeId)
      await terminals.closeAll(worktreeId)
      if (setup) await this.runCleanup(before, setup)
      const [worktree, inspection] = await check()
      return this.moveToTrash(project, worktree, inspection, { ...plan, branch: before.branch })
    })
  }

  private async moveToTrash(
    project: Project,
    worktree: Worktree,
    inspection: Inspection,
    plan: BranchPlan & Pick<Worktree, 'branch'>,
  ): Promise<Removal> {
    const { git, store, environments, trash } = this.deps
    const { id, projectId, path, branch, head, base, title, task, source, missing, pinned, createdAt } =
      worktree
    const setup = await environments.usableSetup(projectId)
    const moved = {
      ...(await reproducible(git, project, worktree, setup, inspection.disposable)),
      gitName: findGitName(project.commonDir, path),
      branchConfig: branch ? await branchConfig(git, project, branch) : [],
      attachments: toldAttachments(store, id).map(({ attachment }) => String(attachment)),
    }
    const entry: Entry = {
      id: newId(),
      state: 'removing',
      deletedAt: Date.now(),
      worktree: { id, projectId, path, branch, head, base, title, task, source, missing, pinned, createdAt },
      provenTip: branch === plan.branch ? plan.provenTip : null,
      moved,
    }
    const takeIn = (): Promise<boolean> => trash.takeIn(entry, plan.remote ? [plan.remote.commit] : [])
    const branchDeleted = await takeIn().catch(async (error: unknown) => {
      if (toFailure(error).code !== 'disk-full' || !existsSync(path) || moved.disposable.length === 0)
        throw error
      // They would go a moment later anyway, and their room is needed now.
      await folderJob('deletePaths', path, moved.disposable)
      return takeIn()
    })
    if (plan.provenTip && !branchDeleted)
      plan.notes.push(`The branch ${plan.branch} stays. It has moved, or is checked out elsewhere.`)
    const failure =
      plan.remote && plan.branch
        ? await deleteRemoteBranch(this.deps, project, plan.branch, plan.remote)
        : null
    return {
      id: entry.id,
      branchDeleted,
      remoteDeleted: plan.remote !== null && failure === null,
      notes: [...plan.notes, ...(failure ? [failure] : [])],
    }
  }

  /** Null if there are no clean-up steps, and then nothing needs approving. */
  private async setupWithCleanup(project: Project): Promise<Setup | null> {
    const { setups } = this.deps
    return (await setups.load(project)).cleanup.length === 0 ? null : setups.loadTrusted(project)
  }

  private async runCleanup(worktree: Worktree, setup: Setup): Promise<void> {
    const { exitCode, output } = await runCleanup(this.deps, {
      worktree,
      setup,
      limitMs: CLEANUP_LIMIT_MS,
    })
    if (exitCode === 0) return
    throw new SpinneyError(
      'cleanup-failed',
      `The clean-up of ${worktree.title} ${exitCode === null ? 'ran out of time' : `stopped with exit code ${exitCode}`}, so nothing was deleted.\n${output.slice(-3000)}`,
      'Mend the cause, or delete without the clean-up steps (--skip-cleanup).',
    )
  }
}
