import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { SpinneyError, toFailure } from '../../../shared/errors.ts'
import { KEPT_MS } from '../../../shared/limits.ts'
import { departure } from '../../../shared/members.ts'
import type { TrashEntry } from '../../../shared/methods/cleanup.ts'
import type { Worktree } from '../../../shared/methods/worktrees.ts'
import type { DatabaseCopies } from '../../checkouts/databases/index.ts'
import type { Isolation } from '../../checkouts/isolation/index.ts'
import type { Ports } from '../../checkouts/ports/index.ts'
import type { Projects } from '../../checkouts/projects/index.ts'
import { bundleFolders, knownCheckouts, type Worktrees } from '../../checkouts/worktrees/index.ts'
import type { Foundations } from '../../platform/foundations.ts'
import {
  deleteFolder,
  dropExpiredCopies,
  KeyedQueue,
  movedWith,
  Signal,
  tendReserve,
} from '../../platform/system/index.ts'
import type { Agents } from '../../running/agents/index.ts'
import type { Creation } from '../creation/index.ts'
import { returnBelongings } from './belongings.ts'
import { Entries, trashRef, type Entry } from './entries.ts'
import { hasMovedBack, insertRow, moveBack, takeBack, type Returning } from './moving-back.ts'
import { finishMovingIn, hasMovedIn, moveIn } from './moving-in.ts'
import { leftMoving, markMoving } from './moving-together.ts'
import { needsRebuilding, settleReleased } from './rebuilding.ts'
import { slim } from './slimming.ts'

type Deps = Foundations & {
  projects: Projects
  worktrees: Worktrees
  ports: Ports
  agents: Agents
  creation: Creation
  copies: DatabaseCopies
  isolation: Isolation
}
type OnChange = (worktree: Worktree) => void

/** A worktree whose files are back. */
interface Back {
  id: string
  prepared: Promise<unknown>
}

const isExpired = ({ deletedAt }: Entry): boolean => deletedAt + KEPT_MS < Date.now()
const isRestorable = ({ state }: Entry): boolean => state === 'erasing' || state === 'deleted'

/** Deleted worktrees: taking them in, listing, restoring and, after 30 days, dropping them. */
export class Trash {
  /** A worktree is gone, and is not in the trash either. */
  readonly goneForGood = new Signal<Pick<Worktree, 'id' | 'projectId'>>()
  private readonly deps: Deps & { entries: Entries }
  /** One thing at a time happens to an entry. */
  private readonly turns = new KeyedQueue()
  /** One restore at a time chooses its place. */
  private readonly restores = new KeyedQueue()

  constructor(deps: Deps) {
    const entries = new Entries(deps)
    this.deps = { ...deps, entries }
    deps.worktrees.forgotten.on((worktree) => {
      if (!this.holds(worktree.id)) this.goneForGood.emit(worktree)
      this.sweepData()
    })
    deps.projects.moved.on(({ id, from, to }) => {
      for (const entry of entries.all().filter(({ worktree }) => worktree.projectId === id)) {
        const worktree = { ...entry.worktree, path: movedWith(from, to, entry.worktree.path) }
        entries.save({ ...entry, worktree }, entry.state)
      }
    })
  }

  holds(worktreeId: string): boolean {
    return this.deps.entries
      .all()
      .some(({ worktree, state }) => worktree.id === worktreeId && state !== 'purging')
  }

  async list(projectId?: string): Promise<TrashEntry[]> {
    await this.settleAll()
    this.purgeExpired()
    const { entries } = this.deps
    const isShown = (entry: Entry, [first]: Entry[]): boolean =>
      projectId ? entry.worktree.projectId === projectId : entry.id === first?.id
    return entries
      .all()
      .filter(isRestorable)
      .flatMap((entry) => {
        const all = entries.withCompanions(entry).filter(isRestorable)
        if (!isShown(entry, all)) return []
        const { id, deletedAt, worktree, member } = entry
        const isMeasured = all.every(({ bytes }) => bytes !== undefined)
        return {
          id,
          branch: worktree.branch,
          deletedAt: new Date(deletedAt).toISOString(),
          expiresAt: new Date(deletedAt + KEPT_MS).toISOString(),
          projectId: worktree.projectId,
          title: worktree.title,
          bytes: isMeasured ? all.reduce((sum, { bytes = 0 }) => sum + bytes, 0) : null,
          members: member && all.map((each) => each.member?.name ?? ''),
          projectIds: member && all.map((each) => each.worktree.projectId),
        }
      })
  }

  /** The folders that bundles would come back to. */
  reservedFolders(): string[] {
    return this.deps.entries.all().flatMap(({ member }) => member?.folder ?? [])
  }

  /** Returns whether the branch went too. `alsoKeep` are commits. */
  takeIn(entry: Entry, alsoKeep: string[]): Promise<boolean> {
    return this.turns.run(entry.id, async () => {
      const { log } = this.deps
      try {
        await moveIn(this.deps, entry, alsoKeep)
      } catch (error) {
        if (!hasMovedIn(this.deps, entry)) {
          await this.purge(entry).catch((fault: unknown) => log('Taking a deletion back', fault))
          throw error
        }
      }
      try {
        const branchDeleted = await finishMovingIn(this.deps, entry)
        this.slimLater(entry)
        return branchDeleted
      } catch (error) {
        // It is deleted all the same, and the next look at the trash does the rest.
        log('Finishing a deletion', error)
        return false
      }
    })
  }

  /** With the members that were deleted together with it, unless `only`. */
  restore(id: string, onChange: OnChange, only: boolean = false): Promise<Worktree> {
    const { entries, projects, worktrees, background } = this.deps
    const restore = async (): Promise<Worktree> => {
      await this.settleAll()
      const asked = this.restorable(id)
      const others = only
        ? []
        : entries.withCompanions(asked).filter((each) => each.id !== id && isRestorable(each))
      const isReachable = ({ worktree }: Entry): boolean => !projects.get(worktree.projectId).missing
      const wanted = [asked, ...others].filter((each) => isReachable(each) || !others.some(isReachable))
      // Each one's setup may need the others' files.
      const allBack = Promise.withResolvers<void>()
      const back: Back[] = []
      const failures =
        others.length > 0
          ? [asked, ...others]
              .filter((each) => !wanted.includes(each))
              .map((each) => `${each.member?.name} stays in the trash, since its repository is missing.`)
          : []
      const unmark = markMoving(this.deps.home, wanted.length > 1 ? asked.member?.folder : undefined)
      try {
        for (const entry of wanted) {
          const bringBack = (): Promise<Back> => this.bringBack(entry.id, onChange, allBack.promise)
          await this.turns
            .run(entry.id, () => this.restores.run('', bringBack))
            .then(
              (one) => back.push(one),
              (error: unknown) => {
                if (back.length === 0) throw error
                failures.push(`${entry.member?.name} stays in the trash. ${toFailure(error).message}`)
              },
            )
        }
      } finally {
        unmark()
        allBack.resolve()
      }
      await Promise.all(back.map(({ prepared }) => prepared))
      const worktree = await worktrees.fresh(back[0]?.id ?? '')
      if (failures.length > 0) {
        worktrees.warn(worktree.id, failures)
        onChange(worktrees.get(worktree.id))
      }
      return worktrees.get(worktree.id)
    }
    const restored = restore()
    background.run(
      'Restoring a worktree',
      restored.catch(() => {}),
    )
    return restored
  }

  /** Deletes an entry for good, with the members that it is listed with. */
  async drop(id: string): Promise<void> {
    const others = this.deps.entries.withCompanions(this.restorable(id)).filter(isRestorable)
    for (const entry of others) await this.turns.run(entry.id, () => this.purge(this.restorable(entry.id)))
  }

  /** Finishes, or takes back, what the last host left half-way. */
  async recover(): Promise<void> {
    const { entries, background, home } = this.deps
    entries.readFromDisk()
    await this.settleAll()
    for (const { folder, unmark } of leftMoving(home)) await this.reunite(folder).finally(unmark)
    for (const entry of entries.all())
      if (isRestorable(entry) && entry.bytes === undefined) this.slimLater(entry)
    this.purgeExpired()
    background.run('Emptying the trash', dropExpiredCopies(home))
  }

  /** Also what this host could not finish at the time, as on a full disk. What is under way is left to itself. */
  async settleAll(): Promise<void> {
    const { entries, projects, log } = this.deps
    for (const entry of entries.all()) {
      if (isRestorable(entry) || this.turns.isBusy(entry.id)) continue
      if (projects.get(entry.worktree.projectId).missing) continue
      const settle = async (): Promise<void> => {
        const now = entries.find(entry.id)
        if (now && !isRestorable(now)) await this.settle(now)
      }
      await this.turns.run(entry.id, settle).catch((error: unknown) => log('Recovering the trash', error))
    }
  }

  private async reunite(folder: string): Promise<void> {
    const { entries, worktrees, log } = this.deps
    const parted = entries
      .all()
      .filter((entry) => entry.member?.together && entry.member.folder === folder && isRestorable(entry))
    const allBack = Promise.withResolvers<void>()
    for (const { id, member } of parted.toReversed()) {
      const tell = (news: string): void => {
        const staying = bundleFolders(this.deps.store).find((bundle) => bundle.folder === folder)
        if (staying) worktrees.warn(staying.worktreeId, [news])
      }
      await this.turns
        .run(id, () => this.bringBack(id, () => {}, allBack.promise))
        .catch((error: unknown) => {
          log('Bringing a task together again', error)
          tell(departure(member?.name ?? '', 'is in the trash', `\`spinney restore ${id}\` brings it back.`))
        })
    }
    allBack.resolve()
  }

  private async settle(entry: Entry): Promise<void> {
    const { deps } = this
    const { returning, worktree } = entry
    if (entry.state === 'purging') return this.purge(entry)
    if (returning && hasMovedBack(deps, { ...entry, returning }))
      return void (await this.finishRestore({ ...entry, returning }, () => {}))
    if (returning) return takeBack(deps, { ...entry, returning })
    if (!entry.moved) return (await settleReleased(deps, entry)) ? this.slimLater(entry) : this.purge(entry)
    if (hasMovedIn(deps, entry)) return finishMovingIn(deps, entry).then(() => this.slimLater(entry))
    // Otherwise it may have moved on a disk that is unplugged now.
    if (worktree.missing || existsSync(join(worktree.path, '..'))) await this.purge(entry)
  }

  private restorable(id: string): Entry {
    const entry = this.deps.entries.find(id)
    if (entry && isRestorable(entry)) return entry
    throw new SpinneyError(
      'not-in-trash',
      `The trash has no entry ${id}.`,
      'Run `spinney trash` to see what it holds.',
    )
  }

  private async bringBack(id: string, onChange: OnChange, othersBack: Promise<void>): Promise<Back> {
    const { entries, projects, log } = this.deps
    const found = this.restorable(id)
    projects.present(found.worktree.projectId)
    try {
      await moveBack(this.deps, found)
    } catch (error) {
      const left = entries.find(id)
      if (left?.returning)
        await this.settle(left).catch((fault: unknown) => log('Taking a restore back', fault))
      throw error
    }
    return this.finishRestore(entries.find(id) as Returning, onChange, othersBack)
  }

  private async finishRestore(
    entry: Returning,
    onChange: OnChange,
    othersBack: Promise<void> = Promise.resolve(),
  ): Promise<Back> {
    const { store, events, entries, worktrees, agents, ports, creation } = this.deps
    const { id } = entry.returning
    if (!worktrees.exists(id)) insertRow(this.deps, entry)
    if (id === entry.worktree.id) returnBelongings(store, entries.placesOf(entry).folder)
    agents.takeUp(id)
    worktrees.announce(entry.worktree.projectId)
    events.emit({ type: 'restored', worktreeId: id })
    for (const topic of ['threads', 'comments', 'forge'] as const)
      events.changed(topic, { projectId: entry.worktree.projectId })
    // Before anything else is awaited, in which time a look at its apps would lease it any window.
    await ports.lease({ ...entry.worktree, id }, entry.firstPort)
    const worktree = await worktrees.fresh(id)
    // A setup that fails shows on the worktree; the user's work is back either way.
    const hasBegun = worktree.preparation.state !== 'ready' || worktree.preparation.steps.length > 0
    const prepared = hasBegun
      ? Promise.resolve()
      : creation
          .prepareRestored(id, { lacksSubmodules: needsRebuilding(entry), othersBack }, onChange)
          .catch(() => {})
    await this.purge(entry)
    return { id, prepared }
  }

  private slimLater({ id, worktree }: Entry): void {
    const { entries, background, home } = this.deps
    const work = async (): Promise<void> => {
      const entry = entries.find(id)
      if (!entry || !isRestorable(entry)) return
      entries.save({ ...entry, bytes: await slim(this.deps, entry) }, 'deleted')
      tendReserve(home)
    }
    background.run(`Freeing the space of ${worktree.title}`, this.turns.run(id, work))
  }

  private async purge(entry: Entry): Promise<void> {
    const { git, home, entries, worktrees, copies } = this.deps
    const { commonDir, folder, beside, gitDir } = entries.placesOf(entry)
    tendReserve(home)
    // Its files are what fills the disk, so they go even if this cannot be written down.
    try {
      entries.save(entry, 'purging')
    } catch (error) {
      if (toFailure(error).code !== 'disk-full') throw error
    }
    for (const path of [beside, gitDir].filter(existsSync)) await deleteFolder(path)
    await deleteFolder(folder)
    if (existsSync(commonDir))
      await git.write(commonDir, () => git.run(commonDir, ['update-ref', '-d', trashRef(entry.id)]))
    entries.forget(entry.id)
    tendReserve(home)
    if (worktrees.exists(entry.worktree.id) || this.holds(entry.worktree.id)) return
    copies.release(entry.worktree.id)
    this.goneForGood.emit(entry.worktree)
    this.sweepData()
  }

  private purgeExpired(): void {
    const { entries, background } = this.deps
    const isDue = (entry: Entry): boolean => isRestorable(entry) && isExpired(entry)
    for (const { id } of entries.all().filter(isDue)) {
      // It may be restored, or dropped, while this waits for its turn.
      const purgeIfDue = async (): Promise<void> => {
        const now = entries.find(id)
        if (now && isDue(now)) await this.purge(now)
      }
      background.run('Emptying the trash', this.turns.run(id, purgeIfDue))
    }
    this.sweepData()
  }

  /** The databases of a worktree that went some other way, as by `git worktree remove`, are kept as long. */
  private sweepData(): void {
    const { store, entries, copies, isolation, background } = this.deps
    const kept = [...knownCheckouts(store), ...entries.all().map(({ worktree }) => worktree)].map(
      ({ id }) => id,
    )
    isolation.forgetAllBut(kept)
    for (const { worktreeId } of copies.list())
      if (!kept.includes(worktreeId)) copies.release(worktreeId, KEPT_MS)
    if (copies.due().length > 0) background.run('Dropping databases', copies.dropDue())
  }
}
