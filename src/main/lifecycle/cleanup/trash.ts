import { existsSync, readdirSync } from 'node:fs'
import { rm } from 'node:fs/promises'
import { join } from 'node:path'
import { SpinneyError } from '../../../shared/errors.ts'
import type { TrashEntry } from '../../../shared/methods/cleanup.ts'
import type { Project } from '../../../shared/methods/projects.ts'
import type { Worktree } from '../../../shared/methods/worktrees.ts'
import type { DatabaseCopies } from '../../checkouts/databases/index.ts'
import type { Isolation } from '../../checkouts/isolation/index.ts'
import type { Ports } from '../../checkouts/ports/index.ts'
import type { Projects } from '../../checkouts/projects/index.ts'
import {
  clashingBranch,
  firstFree,
  isUntrustedFork,
  knownCheckouts,
  READY,
  type CheckoutGate,
  type Worktrees,
} from '../../checkouts/worktrees/index.ts'
import type { Foundations } from '../../platform/foundations.ts'
import { gitDirOf, HEADS, listRefs, removeWorktree, type HeldGit } from '../../platform/git/index.ts'
import { deleteFolder, folderJob, isTaken, KeyedQueue } from '../../platform/system/index.ts'
import { branchNames, type Creation } from '../creation/index.ts'
import { DAY_MS } from './assess.ts'
import { saveTrashRow, trashFolder, trashRef, trashRows, type TrashRow } from './trash-rows.ts'

type Deps = Foundations & {
  projects: Projects
  worktrees: Worktrees
  gate: CheckoutGate
  ports: Ports
  creation: Creation
  copies: DatabaseCopies
  isolation: Isolation
}

const KEPT_MS = 30 * DAY_MS
const isExpired = ({ deletedAt }: TrashRow): boolean => deletedAt + KEPT_MS < Date.now()
const isRestorable = ({ state }: TrashRow): boolean => state === 'erasing' || state === 'deleted'

/** Deleted worktrees: listing, restoring and, after 30 days, dropping them. */
export class Trash {
  private readonly deps: Deps
  private readonly restores = new KeyedQueue()

  constructor(deps: Deps) {
    this.deps = deps
    deps.worktrees.forgotten.on(() => this.sweepData())
  }

  list(projectId?: string): TrashEntry[] {
    this.purgeExpired()
    return trashRows(this.deps.store)
      .filter((row) => isRestorable(row) && (!projectId || row.worktree.projectId === projectId))
      .map(({ id, deletedAt, worktree }) => ({
        id,
        branch: worktree.branch,
        deletedAt: new Date(deletedAt).toISOString(),
        expiresAt: new Date(deletedAt + KEPT_MS).toISOString(),
        projectId: worktree.projectId,
        title: worktree.title,
      }))
  }

  async restore(id: string, onChange: (worktree: Worktree) => void): Promise<Worktree> {
    const { worktrees, creation, background } = this.deps
    const restore = async (): Promise<Worktree> => {
      const row = await this.restores.run('', () => this.bringBack(id))
      // A setup that fails shows on the worktree; the user's work is back either way.
      await creation.prepareRestored(row.worktree.id, onChange).catch(() => {})
      await this.finishRestore(row)
      return worktrees.fresh(row.worktree.id)
    }
    const restored = restore()
    background.run(
      'Restoring a worktree',
      restored.catch(() => {}),
    )
    return restored
  }

  async purge(row: TrashRow): Promise<void> {
    const { store, git, home, projects, events, worktrees, copies } = this.deps
    const { commonDir, missing } = projects.get(row.worktree.projectId)
    saveTrashRow(store, row, 'purging')
    if (isExpired(row) && !worktrees.exists(row.worktree.id)) copies.release(row.worktree.id)
    events.changed('trash')
    if (!missing) await git.write(commonDir, () => git.run(commonDir, ['update-ref', '-d', trashRef(row.id)]))
    await deleteFolder(trashFolder(home, row.id))
    store.run('DELETE FROM trash WHERE id = ?', row.id)
  }

  async recover(): Promise<void> {
    const { store, log } = this.deps
    for (const row of trashRows(store)) {
      try {
        if (row.state === 'restoring') await this.takeBack(row)
        else if (row.state === 'restored') await this.finishRestore(row)
        else if (row.state === 'purging') await this.purge(row)
      } catch (error) {
        log('Recovering the trash', error)
      }
    }
    this.purgeExpired()
  }

  purgeExpired(): void {
    const { store, background } = this.deps
    for (const row of trashRows(store)) {
      if (row.state === 'deleted' && isExpired(row)) background.run('Emptying the trash', this.purge(row))
    }
    this.sweepData()
  }

  /** The databases of a worktree that went some other way, as by `git worktree remove`, are kept as long. */
  private sweepData(): void {
    const { store, copies, isolation, background } = this.deps
    const kept = [...knownCheckouts(store), ...trashRows(store).map(({ worktree }) => worktree)].map(
      ({ id }) => id,
    )
    isolation.forgetAllBut(kept)
    for (const { worktreeId } of copies.list())
      if (!kept.includes(worktreeId)) copies.release(worktreeId, KEPT_MS)
    if (copies.due().length > 0) background.run('Dropping databases', copies.dropDue())
  }

  /** Under its old branch and folder where those are free, and else beside them. */
  private async choosePlace(project: Project, { worktree }: TrashRow): Promise<TrashRow['worktree']> {
    const { git, worktrees } = this.deps
    const [checkouts, refs] = await Promise.all([
      worktrees.list(project.id),
      listRefs(git, project.commonDir, [HEADS]),
    ])
    const names = branchNames(refs, checkouts)
    const isUnusable = (name: string): boolean =>
      checkouts.some(({ branch }) => branch === name) ||
      clashingBranch(name, names) !== undefined ||
      refs.some((ref) => ref.name === HEADS + name && ref.commit !== worktree.head)
    const branch =
      worktree.branch !== null && isUnusable(worktree.branch)
        ? firstFree(`${worktree.branch.replaceAll('/', '-')}-restored`, isUnusable)
        : worktree.branch
    const path = firstFree(
      worktree.path,
      (candidate) => isTaken(candidate) || checkouts.some((checkout) => checkout.path === candidate),
    )
    return { ...worktree, branch, path }
  }

  private async bringBack(id: string): Promise<TrashRow> {
    const { store, projects, worktrees, gate, ports, events } = this.deps
    const found = trashRows(store).find((row) => row.id === id && isRestorable(row))
    if (!found)
      throw new SpinneyError(
        'not-in-trash',
        `The trash has no entry ${id}.`,
        'Run `spinney trash` to see what it holds.',
      )
    const project = projects.get(found.worktree.projectId)
    const row = { ...found, worktree: await this.choosePlace(project, found) }
    const { head, missing, ...kept } = row.worktree

    saveTrashRow(store, row, 'restoring')
    try {
      await worktrees.holding(kept.id, async () => {
        worktrees.insert({ ...kept, managed: true, pinned: false, preparation: READY, createdAt: Date.now() })
        await gate.fill(kept.id, ({ git }) => this.checkOut(git, project, row))
      })
    } catch (error) {
      await this.takeBack(row)
      throw error
    }
    saveTrashRow(store, row, 'restored')
    events.changed('trash')
    await ports.lease(await worktrees.fresh(kept.id))
    return row
  }

  private async checkOut(
    git: HeldGit,
    { commonDir }: Project,
    { id, worktree, deleted, keepsSubmodules }: TrashRow,
  ): Promise<void> {
    const { home } = this.deps
    const { path, branch } = worktree
    const head = worktree.head ?? trashRef(id)
    await git.write(commonDir, async () => {
      // It fails, harmlessly, where the branch was kept.
      if (branch)
        await git.run(commonDir, ['update-ref', '-m', 'branch: Restored', HEADS + branch, head, ''], {
          expect: [128],
        })
      await git.run(
        commonDir,
        ['worktree', 'add', '--quiet', '--no-checkout', '--detach', '--', path, head],
        { slow: true },
      )
    })
    await this.layOver(join(trashFolder(home, id), 'git'), gitDirOf(path))
    if (branch) await git.run(path, ['symbolic-ref', '-m', 'checkout: Restored', 'HEAD', HEADS + branch])
    else await git.run(path, ['update-ref', '--no-deref', '-m', 'checkout: Restored', 'HEAD', head])
    await git.run(path, ['checkout-index', '--all', '--force', '--index'], { slow: true })
    const lacksSubmodules = (!keepsSubmodules || worktree.missing) && existsSync(join(path, '.gitmodules'))
    if (lacksSubmodules && !isUntrustedFork(worktree)) {
      await git.run(path, ['submodule', '--quiet', 'update', '--init', '--recursive'], {
        slow: true,
        expect: 'any',
      })
    }
    for (const file of deleted) await rm(join(path, file), { recursive: true, force: true }).catch(() => {})
    await this.layOver(join(trashFolder(home, id), 'files'), path)
  }

  private async layOver(saved: string, target: string): Promise<void> {
    if (existsSync(saved)) await folderJob('copyPaths', saved, target, readdirSync(saved))
  }

  /** Ignored files come last, so that the setup cannot overwrite them. */
  private async finishRestore(row: TrashRow): Promise<void> {
    await this.layOver(join(trashFolder(this.deps.home, row.id), 'ignored'), row.worktree.path)
    await this.purge(row)
  }

  private async takeBack(row: TrashRow): Promise<void> {
    const { git, store, projects, worktrees, events } = this.deps
    const { id, path, projectId } = row.worktree
    const { commonDir, missing } = projects.get(projectId)
    if (!missing) await removeWorktree(git, commonDir, path, 'disposable')
    worktrees.forget(id)
    saveTrashRow(store, row, 'deleted')
    events.changed('trash')
  }
}
