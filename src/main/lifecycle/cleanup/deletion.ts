// Nothing is destroyed until a whole copy is in the trash. The folder then goes in one rename, which is the
// moment the worktree counts as deleted; every step after it can be repeated.
import { existsSync } from 'node:fs'
import { rename } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { SpinneyError } from '../../../shared/errors.ts'
import type { Finding, Removal, RemovalRequest } from '../../../shared/methods/cleanup.ts'
import type { Project } from '../../../shared/methods/projects.ts'
import type { Worktree } from '../../../shared/methods/worktrees.ts'
import { withSidecars } from '../../checkouts/databases/index.ts'
import { runSteps, type Environments } from '../../checkouts/environments/index.ts'
import type { Projects } from '../../checkouts/projects/index.ts'
import type { Setup, Setups } from '../../checkouts/setup/index.ts'
import { isUntrustedFork, type CheckoutGate } from '../../checkouts/worktrees/index.ts'
import type { Foundations } from '../../platform/foundations.ts'
import { deleteBranch, detectBase, listGitWorktrees, removeWorktree } from '../../platform/git/index.ts'
import { deleteFolder, isTaken, newId } from '../../platform/system/index.ts'
import { refusalFor, type AssessDeps } from './assess.ts'
import { deleteRemoteBranch, planBranches, type BranchDeps, type BranchPlan } from './branches.ts'
import { detachedCommits, inspect, type Inspection } from './inspect.ts'
import { processesIn } from './processes.ts'
import { saveToTrash } from './save.ts'
import { saveTrashRow, trashRows, type TrashRow } from './trash-rows.ts'
import type { Trash } from './trash.ts'

type Deps = Foundations &
  AssessDeps &
  BranchDeps & {
    projects: Projects
    setups: Setups
    environments: Environments
    trash: Trash
    gate: CheckoutGate
    stopApps: (worktreeId: string) => Promise<void>
  }

const CLEANUP_LIMIT_MS = 10 * 60_000

/** Beside the worktree, so that moving it there is a rename. */
const asideOf = ({ id, worktree }: TrashRow): string =>
  join(dirname(worktree.path), `.spinney-deleting-${id}`)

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
      ? 'Deal with it first, or delete anyway (--force): all is kept in the trash for 30 days.'
      : 'End or move what is listed first: it cannot be kept in the trash.',
  )
}

export class Deletion {
  private readonly deps: Deps

  constructor(deps: Deps) {
    this.deps = deps
  }

  async inspect(worktree: Worktree, callerPid?: number): Promise<Inspection> {
    const { git, projects, environments, terminals } = this.deps
    const { commonDir } = projects.get(worktree.projectId)
    if (worktree.missing)
      return {
        findings: await detachedCommits(git, commonDir, worktree),
        files: [],
        ignored: [],
        deleted: [],
        keepsSubmodules: true,
      }
    const { disposable, databases } = await environments.usableSetup(worktree.projectId)
    const inspection = await inspect(this.deps, commonDir, worktree, disposable)
    // SQLite copies are kept with the uncommitted files, so that they are back, whole, before the setup runs.
    const data = databases.flatMap(({ path }) => (path ? withSidecars(path) : []))
    inspection.files.push(
      ...data.filter((path) => isTaken(join(worktree.path, path)) && !inspection.files.includes(path)),
    )
    inspection.ignored = inspection.ignored.filter((path) => !data.includes(path))
    inspection.findings.push(...(await processesIn(terminals, worktree, callerPid)))
    return inspection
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

  /** Finishes, or puts back, what the last host left half-way. */
  async recover(): Promise<void> {
    const { store, trash, projects, log } = this.deps
    for (const row of trashRows(store)) {
      const project = projects.get(row.worktree.projectId)
      if (project.missing) continue
      try {
        const movedAside = existsSync(asideOf(row)) || row.worktree.missing
        if (row.state === 'removing' && movedAside) await this.finish(project, row)
        else if (row.state === 'saving' || row.state === 'removing') await trash.purge(row)
        else if (row.state === 'erasing') this.erase(row)
      } catch (error) {
        log('Recovering a deletion', error)
      }
    }
  }

  private async run(
    request: RemovalRequest,
    askingAgent?: string,
    approved?: () => Promise<void>,
  ): Promise<Removal> {
    const { git, gate, projects, worktrees, terminals } = this.deps
    const { worktreeId, force, remote, skipCleanup, callerPid } = request
    gate.refuseDeleting(worktreeId)
    const project = projects.get(worktrees.get(worktreeId).projectId)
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
    const { store, trash } = this.deps
    const { id, projectId, path, branch, head, base, title, task, source, missing } = worktree
    const row: TrashRow = {
      id: newId(),
      state: 'saving',
      deletedAt: Date.now(),
      worktree: { id, projectId, path, branch, head, base, title, task, source, missing },
      provenTip: branch === plan.branch ? plan.provenTip : null,
      deleted: inspection.deleted,
      keepsSubmodules: inspection.keepsSubmodules,
    }
    try {
      saveTrashRow(store, row, 'saving')
      await saveToTrash(
        this.deps,
        project.commonDir,
        row,
        inspection,
        plan.remote ? [plan.remote.commit] : [],
      )
      saveTrashRow(store, row, 'removing')
      if (!missing) await rename(path, asideOf(row))
    } catch (error) {
      await trash.purge(row)
      throw error
    }
    const branchDeleted = await this.finish(project, row)
    if (plan.provenTip && !branchDeleted)
      plan.notes.push(`The branch ${plan.branch} stays. It has moved, or is checked out elsewhere.`)
    const failure =
      plan.remote && plan.branch
        ? await deleteRemoteBranch(this.deps, project, plan.branch, plan.remote)
        : null
    return {
      id: row.id,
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
    const { exitCode, output } = await runSteps(this.deps, {
      worktree,
      setup,
      kind: 'cleanup',
      limitMs: CLEANUP_LIMIT_MS,
    })
    if (exitCode === 0) return
    throw new SpinneyError(
      'cleanup-failed',
      `The clean-up of ${worktree.title} ${exitCode === null ? 'ran out of time' : `stopped with exit code ${exitCode}`}, so nothing was deleted.\n${output.slice(-3000)}`,
      'Mend the cause, or delete without the clean-up steps (--skip-cleanup).',
    )
  }

  /** Returns whether the branch went. */
  private async finish({ commonDir }: Project, row: TrashRow): Promise<boolean> {
    const { git, store, worktrees, events } = this.deps
    const { id, path, branch } = row.worktree
    await removeWorktree(git, commonDir, path, 'moved-away')
    const branchDeleted = await git.write(commonDir, async () => {
      const checkouts = await listGitWorktrees(git, commonDir)
      if (
        !branch ||
        !row.provenTip ||
        checkouts.some((checkout) => checkout.branch === branch && checkout.path !== path)
      )
        return false
      if (!(await deleteBranch(git, commonDir, branch, row.provenTip))) return false
      await git.run(commonDir, ['config', '--local', '--remove-section', `branch.${branch}`], {
        expect: 'any',
      })
      return true
    })
    worktrees.forget(id)
    saveTrashRow(store, row, 'erasing')
    events.changed('trash')
    this.erase(row)
    return branchDeleted
  }

  private erase(row: TrashRow): void {
    const { store, background, trash } = this.deps
    const erased = deleteFolder(asideOf(row)).then(() => {
      store.run("UPDATE trash SET state = 'deleted' WHERE id = ? AND state = 'erasing'", row.id)
      // It may have expired while no host ran.
      trash.purgeExpired()
    })
    background.run(`Freeing the space of ${row.worktree.title}`, erased)
  }
}
