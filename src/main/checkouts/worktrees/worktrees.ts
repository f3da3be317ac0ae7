// Git is the truth about which checkouts exist. Each read of its list brings the rows in line with it.
import { existsSync } from 'node:fs'
import { basename, join, resolve } from 'node:path'
import { hasCode, SpinneyError } from '../../../shared/errors.ts'
import { memberIds } from '../../../shared/members.ts'
import type { Project } from '../../../shared/methods/projects.ts'
import type { Worktree } from '../../../shared/methods/worktrees.ts'
import { parentOf } from '../../../shared/stacks.ts'
import type { Foundations } from '../../platform/foundations.ts'
import {
  detectBase,
  listGitWorktrees,
  onceHeld,
  readBase,
  renamedTo,
  type Base,
  type GitWorktree,
} from '../../platform/git/index.ts'
import { forgetViews, type ReadSettings } from '../../platform/settings/index.ts'
import {
  DeferredSignal,
  isInside,
  makeUsualWorktreeFolder,
  movedWith,
  realPath,
  SharedReads,
  Signal,
} from '../../platform/system/index.ts'
import type { Ports } from '../ports/index.ts'
import type { Projects } from '../projects/index.ts'
import { bundleFolders, bundleOf, dropFormerLink, moveFolders, projectsBeside } from './members.ts'
import { isPresentMember } from './present.ts'
import { findRow, newWorktreeId, READY, rowsOf, saveRow, type WorktreeRow } from './rows.ts'
import { isScratch } from './scratch-folders.ts'

type Deps = Foundations & { projects: Projects; ports: Ports; settings: ReadSettings }

export class Worktrees {
  /** Gives the id of a project whose checkouts or branches have changed. */
  readonly changed = new DeferredSignal<string>()
  /** A checkout is gone, whoever removed it. Rows that refer to it went with it, and its views go next. */
  readonly forgotten = new Signal<Worktree>()
  private readonly deps: Deps
  private readonly reads = new SharedReads<void>()
  /** For each project, what Git last listed, by path. */
  private readonly listed = new Map<string, Map<string, GitWorktree>>()
  /** Counts Spinney's own additions and removals, to tell when a list from Git may be older than the rows. */
  private revision = 0
  private readonly held = new Set<string>()

  constructor(deps: Deps) {
    this.deps = deps
    deps.projects.moved.on(({ id, from, to }) => {
      this.revision++
      moveFolders(deps.store, (folder) => movedWith(from, to, folder))
      for (const row of rowsOf(deps.store, id)) this.update(row.id, { path: movedWith(from, to, row.path) })
    })
  }

  /** As of the last read of Git's list. */
  get(id: string): Worktree {
    const row = findRow(this.deps.store, id)
    if (!row)
      throw new SpinneyError(
        'worktree-not-found',
        'That worktree is gone.',
        'Run `spinney list` to see those that exist.',
      )
    return this.describe(row, this.deps.projects.get(row.projectId))
  }

  exists(id: string): boolean {
    return findRow(this.deps.store, id) !== undefined
  }

  /** As Git has it now. */
  async fresh(id: string): Promise<Worktree> {
    await this.list(this.get(id).projectId)
    return this.get(id)
  }

  async list(projectId: string): Promise<Worktree[]> {
    const project = this.deps.projects.get(projectId)
    if (!project.missing) await this.reads.read(projectId, () => this.reconcile(project))
    return this.known(projectId)
  }

  /** As of the last read of Git's list. */
  known(projectId: string): Worktree[] {
    const project = this.deps.projects.get(projectId)
    const all = rowsOf(this.deps.store, projectId)
      .filter((row) => !isScratch(row))
      .map((row) => this.describe(row, project))
    return all.sort((a, b) => Number(b.isMain) - Number(a.isMain) || Number(b.managed) - Number(a.managed))
  }

  /** Where the work of its task goes on. It does not throw for a worktree that is gone. */
  taskOf(worktreeId: string): { worktreeId: string; projectId?: string }[] {
    return bundleOf(this.deps.store, worktreeId).members ?? [{ worktreeId }]
  }

  /** The worktrees of its task in the order in which they land, missing ones included. */
  membersOf(worktree: Worktree): Worktree[] {
    if (!worktree.members) return [worktree]
    return memberIds(worktree)
      .filter((id) => this.exists(id))
      .map((id) => this.get(id))
  }

  /** Those of them that Git can work in, as it has them now. A worktree by itself is given in any state. */
  async presentMembers(id: string): Promise<Worktree[]> {
    const { members } = await this.fresh(id)
    if (!members) return [this.get(id)]
    await Promise.all(members.map(({ projectId }) => this.list(projectId)))
    return this.membersOf(this.get(id)).filter(isPresentMember)
  }

  /** A folder that is in a repository. A bundle's own folder is in none, so one of its members stands in for it. */
  inRepository(cwd: string): string {
    const path = realPath(cwd)
    const bundle = bundleFolders(this.deps.store).find(({ folder }) => isInside(folder, path))
    const members = bundle ? (this.get(bundle.worktreeId).members ?? []) : []
    const usable = members.filter(({ state }) => state !== 'missing')
    return usable.some((member) => isInside(member.path, path)) ? cwd : (usable[0]?.path ?? cwd)
  }

  async find(from: string, name: string | undefined): Promise<Worktree> {
    const cwd = this.inRepository(from)
    const all = await this.list((await this.deps.projects.add(cwd)).id)
    const path = realPath(resolve(name === undefined ? cwd : from, name ?? '.'))
    const found =
      name === undefined
        ? all
            .filter((worktree) => isInside(worktree.path, path))
            .sort((a, b) => b.path.length - a.path.length)[0]
        : (all.find(({ branch, rebasing }) => (branch ?? rebasing) === name) ??
          all.find((worktree) => worktree.path === path || worktree.id === name))
    if (found) return this.withoutDeparted(found)
    const members = all.flatMap((worktree) => worktree.members ?? [])
    const here = all.find((worktree) => worktree.members && isInside(worktree.path, realPath(cwd)))
    const memberId =
      here?.members?.find((member) => member.name === name)?.worktreeId ??
      members.find((member) => member.path === path || member.worktreeId === name)?.worktreeId ??
      [here, ...all].find((worktree) => worktree?.folder === path)?.id
    if (memberId) return this.fresh(memberId)
    throw new SpinneyError(
      'worktree-not-found',
      `No worktree has the branch or path ${name ?? cwd}.`,
      'Run `spinney list` to see those that exist.',
    )
  }

  /** A member that seems to be missing may have been removed with Git, which only its own project's list tells. */
  private async withoutDeparted({ id, members = [] }: Worktree): Promise<Worktree> {
    const missing = members.filter(({ state }) => state === 'missing')
    await Promise.all(missing.map(({ projectId }) => this.list(projectId)))
    return this.get(id)
  }

  /** The folder that holds a project's new worktrees. */
  folderFor(project: Pick<Project, 'id' | 'name'>, setup: { worktreeDir: string | null }): string {
    const parent = this.deps.settings().worktreeFolder || makeUsualWorktreeFolder(this.deps.home)
    return realPath(setup.worktreeDir ?? join(parent, `${project.name}-${project.id.slice(0, 4)}`))
  }

  /** A worktree whose base was deleted, as a stacked one's is, moves to the project's default. A rename is followed. */
  async baseOf(worktree: Worktree): Promise<Base> {
    const { git, projects, events } = this.deps
    const { commonDir } = projects.get(worktree.projectId)
    try {
      return await this.asItsOwnerHasIt(worktree, await readBase(git, commonDir, worktree.base))
    } catch (error) {
      if (!hasCode(error, 'base-not-found')) throw error
      const renamed = await renamedTo(git, commonDir, worktree.base, worktree.createdAt)
      const base = renamed ?? (await detectBase(git, commonDir))
      this.update(worktree.id, { base })
      const place = { projectId: worktree.projectId, worktreeId: worktree.id }
      if (!renamed)
        events.notice(`${worktree.base} is gone`, `The base of ${worktree.title} is now ${base}.`, place)
      return readBase(git, commonDir, base)
    }
  }

  insert(row: WorktreeRow): void {
    this.revision++
    saveRow(this.deps.store, row)
    this.announce(row.projectId)
  }

  update(id: string, changes: Partial<WorktreeRow>): void {
    const row = findRow(this.deps.store, id)
    if (!row) return
    const isNewState = changes.preparation && changes.preparation.state !== row.preparation.state
    if (isNewState || changes.path) this.revision++
    saveRow(this.deps.store, { ...row, ...changes })
    this.announce(row.projectId)
  }

  /** Adds to what its card says of its preparation. */
  warn(id: string, news: string[]): void {
    const { preparation } = this.get(id)
    this.update(id, {
      preparation: { ...preparation, warnings: [...new Set([...preparation.warnings, ...news])] },
    })
  }

  /** Keeps a row through work in which Git may not list its checkout. */
  async holding<Result>(id: string, work: () => Promise<Result>): Promise<Result> {
    this.held.add(id)
    try {
      return await work()
    } finally {
      this.held.delete(id)
      this.revision++
    }
  }

  forget(id: string): void {
    if (!this.exists(id)) return
    const worktree = this.get(id)
    this.revision++
    dropFormerLink(this.deps.store, worktree)
    this.deps.store.run('DELETE FROM worktrees WHERE id = ?', id)
    for (const { projectId } of worktree.members ?? [worktree]) this.announce(projectId)
    this.forgotten.emit(worktree)
    forgetViews(this.deps, id)
  }

  announce(projectId: string): void {
    // A worktree's description names the other members of its task.
    for (const each of [projectId, ...projectsBeside(this.deps.store, projectId)])
      this.deps.events.changed('worktrees', { projectId: each })
    this.changed.emit(projectId)
  }

  /** A parent that was rewritten here has left its remote branch behind, which only waits for a forced push. */
  private async asItsOwnerHasIt(child: Worktree, base: Base): Promise<Base> {
    const { git, projects } = this.deps
    const { name, local, remote, tip, diverged } = base
    if (!local || !remote || (tip === local && !diverged)) return base
    if (!parentOf(child, this.known(child.projectId))) return base
    const isRewritten = await onceHeld(git, projects.get(child.projectId).commonDir, name, remote.commit)
    return isRewritten ? { ...base, tip: local, diverged: false } : base
  }

  private describe(row: WorktreeRow, project: Project): Worktree {
    const entry = this.listed.get(project.id)?.get(row.path)
    const isMain = row.path === project.path
    return {
      ...row,
      ...bundleOf(this.deps.store, row.id),
      title: row.title || row.branch || entry?.rebasing || basename(row.path),
      rebasing: entry?.rebasing,
      head: entry?.head ?? null,
      isMain,
      managed: row.managed || isMain,
      missing: row.preparation.state !== 'preparing' && !existsSync(row.path),
      locked: entry?.locked ?? false,
      ports: this.deps.ports.windowOf(row.id),
    }
  }

  /** The old name of a pushed branch lives on at the remote, so it cannot wait until a base is not found. */
  private async followRenames({ id, commonDir }: Project, entries: GitWorktree[]): Promise<void> {
    const { git, store } = this.deps
    const rows = rowsOf(store, id)
    const left = rows.filter((row) =>
      entries.some(({ path, branch }) => path === row.path && branch !== null && branch !== row.branch),
    )
    for (const child of rows.filter(({ base }) => left.some(({ branch }) => branch === base))) {
      const base = await renamedTo(git, commonDir, child.base, child.createdAt)
      if (base) this.update(child.id, { base })
    }
  }

  private async reconcile(project: Project): Promise<void> {
    const { git, store } = this.deps
    const revision = this.revision
    const entries = (await listGitWorktrees(git, project.commonDir))
      .map((entry) =>
        entry.path === project.commonDir && !entry.bare ? { ...entry, path: project.path } : entry,
      )
      .filter(({ bare, path }) => !bare || path === project.path)
      .filter((entry) => !isScratch(entry))
    const paths = new Set(rowsOf(store, project.id).map(({ path }) => path))
    const base = entries.every(({ path }) => paths.has(path)) ? '' : await detectBase(git, project.commonDir)
    await this.followRenames(project, entries)
    if (revision !== this.revision) return this.reconcile(project)

    const listed = new Map(entries.map((entry) => [entry.path, entry]))
    const before = this.listed.get(project.id)
    this.listed.set(project.id, listed)
    // With no window open, nothing else notices a commit.
    if (entries.some(({ path, head }) => (before?.get(path)?.head ?? head) !== head))
      this.changed.emit(project.id)
    const rows = rowsOf(store, project.id).filter((row) => !isScratch(row))
    const unlisted = new Set(
      rows.filter(
        (row) => !listed.has(row.path) && row.preparation.state !== 'preparing' && !this.held.has(row.id),
      ),
    )
    for (const { path, branch } of entries) {
      const row = rows.find((candidate) => candidate.path === path)
      // After `git worktree move`, the same branch turns up in another folder.
      const moved = row
        ? undefined
        : [...unlisted].find((candidate) => branch !== null && candidate.branch === branch)
      if (moved) {
        unlisted.delete(moved)
        this.update(moved.id, { path })
      } else if (!row) {
        const id = newWorktreeId(branch ?? basename(path))
        const blank = { title: '', task: '', managed: false, pinned: false, preparation: READY }
        this.insert({ ...blank, id, projectId: project.id, path, branch, base, createdAt: Date.now() })
      } else if (row.branch !== branch && row.preparation.state !== 'preparing')
        this.update(row.id, { branch })
    }
    for (const { id } of unlisted) this.forget(id)
  }
}
