// Decides whether a worktree may go, stops what runs there, and hands it to the trash.
import { existsSync } from 'node:fs'
import type { Output } from '../../../shared/contract.ts'
import { SpinneyError, toFailure } from '../../../shared/errors.ts'
import { aboutMember, memberName, naming } from '../../../shared/members.ts'
import type { Finding, Removal, RemovalRequest } from '../../../shared/methods/cleanup.ts'
import type { Project } from '../../../shared/methods/projects.ts'
import type { Worktree } from '../../../shared/methods/worktrees.ts'
import { whatForcingDoes } from '../../../shared/findings.ts'
import { count, listSome } from '../../../shared/text.ts'
import { runCleanup, type Environments } from '../../checkouts/environments/index.ts'
import type { Projects } from '../../checkouts/projects/index.ts'
import type { Setup, Setups } from '../../checkouts/setup/index.ts'
import { isPresentMember, isUntrustedFork, type CheckoutGate } from '../../checkouts/worktrees/index.ts'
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
import { markMoving } from './moving-together.ts'
import { removalOfTask, stoppedAt, type Removed } from './of-task.ts'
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
    membersChanged: (member: Worktree, change: string) => Promise<void>
  }

interface Checked {
  worktree: Worktree
  inspection: Inspection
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

  /** Those that a deletion takes: the members of its task, but for any whose repository is missing. */
  targetsOf({ worktreeId, only }: Pick<RemovalRequest, 'worktreeId' | 'only'>): Worktree[] {
    const { projects, worktrees } = this.deps
    const asked = worktrees.get(worktreeId)
    const reachable = worktrees.membersOf(asked).filter(({ projectId }) => !projects.get(projectId).missing)
    return only || reachable.length === 0 ? [asked] : reachable
  }

  /** Each one's findings name their repository. */
  async inspect(worktree: Worktree, targets: Worktree[], callerPid?: number): Promise<Inspection> {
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
    const others = targets.map(({ id }) => id).filter((id) => id !== worktree.id)
    if (!worktree.missing) findings.push(...(await processesIn(terminals, worktree, callerPid, others)))
    return {
      findings: findings.map((each) => ({ ...each, text: aboutMember(worktree, each.text) })),
      disposable,
    }
  }

  /** `approved` runs once nothing blocks the deletion, before anything is stopped. */
  remove(
    request: RemovalRequest,
    askingAgent?: string,
    approved?: () => Promise<void>,
  ): Promise<Output<'cleanup.remove'>> {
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
  ): Promise<Output<'cleanup.remove'>> {
    const { home, gate, projects, terminals, trash } = this.deps
    const { force, remote, skipCleanup, callerPid } = request
    gate.refuseDeleting(request.worktreeId)
    tendReserve(home)
    await trash.settleAll()
    const targets = this.targetsOf(request)
    // What was stacked on one may have no need of it any more.
    for (const { projectId } of targets) await this.deps.stacks.follow(projects.present(projectId).id)
    const check = (): Promise<Checked[]> => this.check(targets, { force, callerPid, askingAgent })
    const cleanupFor = async (worktree: Worktree): Promise<Setup | null> =>
      skipCleanup || worktree.missing || isUntrustedFork(worktree)
        ? null
        : naming(memberName(worktree), () => this.setupWithCleanup(projects.get(worktree.projectId)))

    // The user may take hours to answer, so the gate stays open until they have.
    if (approved) {
      for (const { worktree } of await check()) await cleanupFor(worktree)
      await approved()
    }
    const work = async (): Promise<Output<'cleanup.remove'>> => {
      const plans = new Map<string, { before: Worktree; setup: Setup | null; branches: BranchPlan }>()
      for (const { worktree: before } of await check()) {
        const setup = await cleanupFor(before)
        const branches = await planBranches(this.deps, projects.get(before.projectId), before, remote)
        plans.set(before.id, { before, setup, branches })
      }
      await this.keepConversations(targets)
      for (const { id } of targets) await this.deps.stopApps(id)
      for (const { id } of targets) await terminals.closeAll(id)
      for (const { before, setup } of plans.values())
        if (setup) await naming(memberName(before), () => this.runCleanup(before, setup))

      const removed: Removed[] = []
      const last = await check()
      const unmark = markMoving(home, targets.length > 1 ? targets[0]?.folder : undefined)
      try {
        for (const checked of last) {
          const { before, branches } = plans.get(checked.worktree.id) as {
            before: Worktree
            branches: BranchPlan
          }
          const moving = this.moveToTrash(checked, { ...branches, branch: before.branch }, !request.only)
          const removal = await moving.catch((error: unknown) =>
            Promise.reject(stoppedAt(before, removed, error)),
          )
          removed.push({ worktree: before, removal })
        }
      } finally {
        unmark()
      }
      for (const { worktree } of removed) await this.deps.membersChanged(worktree, 'left')
      return removalOfTask(request.worktreeId, removed)
    }
    return targets.reduce(
      (inner, { id }) =>
        () =>
          gate.delete(id, inner),
      work,
    )()
  }

  /** Refuses them all for what is found in any. */
  private async check(
    targets: Worktree[],
    { force, callerPid, askingAgent }: Pick<RemovalRequest, 'force' | 'callerPid'> & { askingAgent?: string },
  ): Promise<Checked[]> {
    const { git, projects, worktrees } = this.deps
    const checked: Checked[] = []
    for (const { id, projectId } of targets) {
      const worktree = await worktrees.fresh(id)
      const defaultBase = await detectBase(git, projects.get(projectId).commonDir)
      const refusal = refusalFor(this.deps, worktree, defaultBase, askingAgent)
      if (refusal) {
        const why =
          refusal.code === 'agent-working' ? refusal.message : aboutMember(worktree, refusal.message)
        throw new SpinneyError(refusal.code, `${worktree.title} cannot be deleted. ${why}`, refusal.hint)
      }
      checked.push({ worktree, inspection: await this.inspect(worktree, targets, callerPid) })
    }
    refuseFindings(
      targets[0] as Worktree,
      checked.flatMap(({ inspection }) => inspection.findings),
      force,
    )
    return checked
  }

  /** A task's conversations stay with whichever members stay. */
  private async keepConversations(targets: Worktree[]): Promise<void> {
    const { worktrees, agents } = this.deps
    const [first] = targets as [Worktree]
    const heir = worktrees
      .membersOf(first)
      .find((member) => isPresentMember(member) && !targets.some(({ id }) => id === member.id))
    if (heir) for (const target of targets) await agents.leaveTo(target, heir)
  }

  private async moveToTrash(
    { worktree, inspection }: Checked,
    plan: BranchPlan & Pick<Worktree, 'branch'>,
    together: boolean,
  ): Promise<Removal> {
    const { git, store, projects, environments, trash } = this.deps
    const project = projects.get(worktree.projectId)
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
      firstPort: worktree.ports?.first,
      member: worktree.folder ? { folder: worktree.folder, name: memberName(worktree), together } : undefined,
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
