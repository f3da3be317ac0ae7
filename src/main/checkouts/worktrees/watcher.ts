// Turns changes on disk into events. It runs only while someone is looking, and starts no process when idle.
import { existsSync, lstatSync } from 'node:fs'
import { basename } from 'node:path'
import type { Project } from '../../../shared/methods/projects.ts'
import type { Worktree } from '../../../shared/methods/worktrees.ts'
import type { Foundations } from '../../platform/foundations.ts'
import { gitDirOf, HEADS, ignoredAmong, listIgnored, listRefs, splitRef } from '../../platform/git/index.ts'
import { onDisk, SharedReads, Signal, withoutHurry } from '../../platform/system/index.ts'
import type { Projects } from '../projects/index.ts'
import { hasFiles } from './present.ts'
import { watchFolder, watchForReturn } from './watch-folder.ts'
import type { Worktrees } from './worktrees.ts'

type Deps = Foundations & { projects: Projects; worktrees: Worktrees }
type Stop = () => Promise<void>

const NOTHING_TO_STOP: Stop = async () => {}
const UNWATCHED_IN_GIT = [
  'objects',
  'logs',
  'lfs',
  'modules',
  'hooks',
  'refs/spinney',
  'refs/tags',
  'spinney-trash',
]
const LIST_OF_WORKTREES = /^(|worktrees(\/[^/]+(\/(locked|gitdir))?)?)$/
const REF_STORAGE = /^(worktrees\/[^/]+\/)?(HEAD|packed-refs|refs\/.*|reftable\/.*)$/
const OWN_STATE =
  /^(index|(MERGE_|CHERRY_PICK_|REVERT_)?HEAD|rebase-.*|sequencer|BISECT_LOG|reftable\/tables\.list)$/

/** `a/b/c` gives `a`, `a/b` and `a/b/c`. */
function withAncestors(path: string): string[] {
  return path.split('/').map((_part, index, parts) => parts.slice(0, index + 1).join('/'))
}

export class Watcher {
  /** A checkout's files, index, HEAD or base changed. */
  readonly changed = new Signal<Worktree>()
  /** The answer of `active` may have changed. */
  readonly activeChanged = new Signal<void>()
  private readonly deps: Deps
  private readonly watches = new Map<string, Stop>()
  private readonly syncs = new SharedReads<void>()
  private viewers = 0
  private toldOfLimit = false

  constructor(deps: Deps) {
    this.deps = deps
    const follow = (): void => {
      if (this.active) void this.sync()
    }
    deps.projects.changed.on(follow)
    deps.worktrees.changed.on(follow)
  }

  get active(): boolean {
    return this.viewers > 0
  }

  /** Watches until the returned function is called. */
  retain(): () => void {
    this.viewers++
    this.activeChanged.emit()
    void this.sync()
    return () => {
      this.viewers--
      this.activeChanged.emit()
      void this.sync()
    }
  }

  /** For Spinney's own changes, which should show before the file system reports them. */
  touch(worktree: Worktree): void {
    const place = { projectId: worktree.projectId, worktreeId: worktree.id }
    this.deps.events.changed('review', place)
    this.deps.events.changed('files', place)
    this.changed.emit(worktree)
  }

  stop(): Promise<void> {
    this.viewers = -Infinity
    this.activeChanged.emit()
    return this.sync()
  }

  /** The project's folders or branches changed on disk. */
  private announce(projectId: string): void {
    this.deps.events.changed('projects', { projectId })
    this.deps.worktrees.announce(projectId)
  }

  /** A view that goes stale without a word is worse than an error. */
  private report(what: string, error: unknown): void {
    this.deps.log(what, error)
    if (this.toldOfLimit || (error as NodeJS.ErrnoException).code !== 'ENOSPC') return
    this.toldOfLimit = true
    const body =
      'The system has no file watches left. Raise fs.inotify.max_user_watches, then restart Spinney.'
    this.deps.events.notice('Some changes will not show', body, { failed: true })
  }

  private sync(): Promise<void> {
    const { projects, worktrees, log } = this.deps
    const sync = async (): Promise<void> => {
      const wanted = new Map<string, () => Promise<Stop>>()
      for (const project of this.active ? projects.list() : []) {
        const awaitReturn = (path: string): void =>
          void wanted.set(`missing ${path}`, async () =>
            watchForReturn(path, () => this.announce(project.id)),
          )
        if (project.missing) {
          awaitReturn(project.commonDir)
          continue
        }
        wanted.set(project.commonDir, () => this.watchGit(project))
        for (const worktree of worktrees.known(project.id)) {
          if (hasFiles(worktree) && worktree.path !== project.commonDir)
            wanted.set(worktree.id + worktree.path, () => this.watchFiles(worktree))
          if (worktree.missing) awaitReturn(worktree.path)
        }
      }
      for (const [key, stop] of this.watches) {
        if (wanted.has(key)) continue
        this.watches.delete(key)
        await stop()
      }
      const added = [...wanted].filter(([key]) => !this.watches.has(key))
      for (const [key, start] of added) {
        // A quit does not wait for the rest to start.
        if (!this.active) return
        // One that cannot be watched is not tried again, or each event would repeat the fault.
        this.watches.set(key, NOTHING_TO_STOP)
        await start().then(
          (stop) => this.watches.set(key, stop),
          (error: unknown) => this.report('Watching a folder', error),
        )
      }
      // A folder may have gone before its watch began, or its watch ended above before it could say so.
      if (added.length > 0) for (const { id } of projects.list()) this.announce(id)
    }
    return this.syncs.read('', () => withoutHurry(sync)).catch((error: unknown) => log('Watching', error))
  }

  /** A changed file only prompts the question. Git answers it, since refs need not be files of their own. */
  private async watchGit(project: Project): Promise<Stop> {
    const { git, worktrees } = this.deps
    const readBranches = async (): Promise<string[]> =>
      (await listRefs(git, project.commonDir, [HEADS, 'refs/remotes/'])).map(
        ({ name, commit }) => `${name} ${commit}`,
      )
    let branches = new Set<string>()
    const movedBranches = async (): Promise<string[]> => {
      const [before, now] = [branches, new Set(await readBranches())]
      branches = now
      return [...before, ...now]
        .filter((line) => before.has(line) !== now.has(line))
        .map((line) => splitRef(line.split(' ')[0] ?? '').branch)
    }
    const placeOf = ({ head, branch }: Worktree): string => `${head} ${branch}`

    const onPaths = async (changed: string[]): Promise<void> => {
      const paths = changed.filter((path) => !path.endsWith('.lock'))
      if (!existsSync(project.commonDir)) return this.announce(project.id)
      const listChanged = paths.some((path) => LIST_OF_WORKTREES.test(path))
      const asksGit = listChanged || paths.some((path) => REF_STORAGE.test(path))
      const before = new Map(worktrees.known(project.id).map((each) => [each.id, placeOf(each)]))
      const [all, moved] = asksGit
        ? await Promise.all([worktrees.list(project.id), movedBranches()])
        : [worktrees.known(project.id), []]
      const hasMoved = (worktree: Worktree): boolean => before.get(worktree.id) !== placeOf(worktree)
      if (listChanged || moved.length > 0 || all.some(hasMoved)) this.announce(project.id)
      for (const worktree of all.filter(hasFiles)) {
        const gitDir = gitDirOf(worktree.path)
        const own = gitDir === project.commonDir ? '' : `worktrees/${basename(gitDir)}/`
        const isOwn = (path: string): boolean =>
          path.startsWith(own) && OWN_STATE.test(path.slice(own.length))
        const follows = (branch: string): boolean => branch === worktree.base || branch === worktree.branch
        if (hasMoved(worktree) || moved.some(follows) || paths.some(isOwn)) this.touch(worktree)
      }
    }
    const stop = await watchFolder(project.commonDir, { paths: UNWATCHED_IN_GIT }, onPaths, (error) =>
      this.report('Watching Git', error),
    )
    await Promise.all([worktrees.list(project.id), movedBranches()])
    return stop
  }

  private async watchFiles(worktree: Worktree): Promise<Stop> {
    const { git, events } = this.deps
    const place = { projectId: worktree.projectId, worktreeId: worktree.id }
    const folders = (await listIgnored(git, worktree.path)).filter((path) =>
      lstatSync(onDisk(worktree.path, path), { throwIfNoEntry: false })?.isDirectory(),
    )
    // Build output that appears later is learnt here, so that a flood of it starts Git once.
    const ignored = new Set<string>()
    const isIgnored = (path: string): boolean => withAncestors(path).some((ancestor) => ignored.has(ancestor))

    const onPaths = async (paths: string[]): Promise<void> => {
      if (!existsSync(worktree.path)) return this.announce(worktree.projectId)
      if (paths.some((path) => path.endsWith('.gitignore'))) ignored.clear()
      const unknown = paths.filter((path) => !isIgnored(path))
      if (paths.some((path) => ignored.has(path))) events.changed('files', place)
      if (unknown.length === 0) return
      const asked = [...new Set(unknown.flatMap(withAncestors))].filter(Boolean)
      for (const path of await ignoredAmong(git, worktree.path, asked))
        if (!isIgnored(path)) ignored.add(path)
      events.changed('files', place)
      if (!unknown.every(isIgnored)) this.touch(worktree)
      if (worktree.isMain) events.changed('setup', { projectId: worktree.projectId })
    }
    const skipped = { paths: ['.git', ...folders], names: ['node_modules'] }
    const stop = await watchFolder(worktree.path, skipped, onPaths, (error) =>
      this.report('Watching files', error),
    )
    // Whatever changed before the watch began.
    this.touch(worktree)
    return stop
  }
}
