import type { ChangedFile, ChangeSummary, Scope, Uncommitted } from '../../../shared/methods/review.ts'
import type { Worktree } from '../../../shared/methods/worktrees.ts'
import { isLockfile } from '../../checkouts/smart-copy/index.ts'
import type { Worktrees } from '../../checkouts/worktrees/index.ts'
import type { Foundations } from '../../platform/foundations.ts'
import {
  commitDigest,
  diffFiles,
  diffPatch,
  divergence,
  readStatus,
  runOnPaths,
  withIndexCopy,
  type DiffEntry,
  type StatusEntry,
} from '../../platform/git/index.ts'
import { SharedReads, type Environment } from '../../platform/system/index.ts'
import { pausedOperation, type Footings } from '../branches/index.ts'
import type { Proofs } from '../merge-proof/index.ts'
import type { Scopes } from './scopes.ts'
import { stillViewed } from './viewed.ts'

type Deps = Foundations & { worktrees: Worktrees; proofs: Proofs; scopes: Scopes; footings: Footings }

/** Git lists a file that was only taken out of the index twice: as a staged deletion, and as untracked. */
function byPath(status: StatusEntry[]): Map<string, StatusEntry> {
  const entries = new Map<string, StatusEntry>()
  for (const entry of status) {
    const earlier = entries.get(entry.path)
    entries.set(entry.path, earlier ? { ...earlier, staged: 'partly' } : entry)
  }
  return entries
}

/** Changes that a commit would take, though the disk does not differ: one that is only staged, or a nested repository. */
function missingFrom(entries: DiffEntry[], status: StatusEntry[]): DiffEntry[] {
  const listed = new Set(entries.flatMap(({ path, oldPath }) => [path, oldPath]))
  return status
    .filter(({ path }) => !listed.has(path))
    .map(({ path, status }) => ({ path, status, oldPath: null, added: 0, removed: 0, binary: false }))
}

/** A rename is staged only as far as both of its paths are. */
function stagedOf(now?: StatusEntry, atOldPath?: StatusEntry): ChangedFile['staged'] {
  if (now && atOldPath && now.staged !== atOldPath.staged) return 'partly'
  return (now ?? atOldPath)?.staged ?? null
}

/** What a checkout has changed. Reading it takes no lock, and each kind of read is in flight once a checkout. */
export class Changes {
  private readonly deps: Deps
  private readonly statuses = new SharedReads<StatusEntry[]>()
  private readonly lists = new SharedReads<ChangedFile[]>()
  private readonly summaries = new SharedReads<ChangeSummary>()

  constructor(deps: Deps) {
    this.deps = deps
  }

  status(checkout: string): Promise<StatusEntry[]> {
    return this.statuses.read(checkout, () => readStatus(this.deps.git, checkout))
  }

  files(worktree: Worktree, scope: Scope): Promise<ChangedFile[]> {
    const { git, store, scopes } = this.deps
    return this.lists.read(`${worktree.id} ${scope}`, async () => {
      const [range, status] = await Promise.all([scopes.range(worktree, scope), this.status(worktree.path)])
      const uncommitted = byPath(range.to ? [] : status)
      const [entries, viewed] = await Promise.all([
        range.to
          ? diffFiles(git, worktree.path, [range.from, range.to])
          : this.diffToDisk(worktree.path, range.from, status),
        stillViewed(store, worktree, scope, range),
      ])
      const unlisted =
        scope === 'uncommitted' || scope === 'all' ? missingFrom(entries, [...uncommitted.values()]) : []
      return [...entries, ...unlisted].map((entry) => {
        const now = uncommitted.get(entry.path)
        const status =
          now?.status === 'conflicted' || (now?.status === 'untracked' && entry.status === 'added')
            ? now.status
            : entry.status
        return {
          ...entry,
          status,
          staged: stagedOf(now, uncommitted.get(entry.oldPath ?? '')),
          viewed: viewed.has(entry.path),
          lockfile: isLockfile(entry.path),
        }
      })
    })
  }

  async patch(worktree: Worktree, scope: Scope, start: string = ''): Promise<string> {
    const { git, scopes } = this.deps
    const { path } = worktree
    const [{ from, to }, status] = await Promise.all([scopes.range(worktree, scope), this.status(path)])
    if (to) return diffPatch(git, path, [from, to], undefined, start)
    return this.withUntracked(path, status, (env) => diffPatch(git, path, [from], env, start))
  }

  async uncommitted(worktree: Worktree): Promise<Uncommitted> {
    const status = await this.status(worktree.path)
    // The digest is read first, so that it never stands for something newer than the list.
    const digest = await commitDigest(this.deps.git, worktree.path, status)
    return { digest, files: status.length === 0 ? [] : await this.files(worktree, 'uncommitted') }
  }

  summary(worktree: Worktree): Promise<ChangeSummary> {
    const { git, worktrees, proofs, scopes, footings } = this.deps
    return this.summaries.read(worktree.id, async () => {
      const [head, base, status] = await Promise.all([
        git.text(worktree.path, ['rev-parse', 'HEAD']),
        worktrees.baseOf(worktree),
        this.status(worktree.path),
      ])
      const { ahead, behind } = await divergence(git, worktree.path, head, base.tip)
      const start =
        ahead === 0
          ? head
          : behind === 0 && !footings.stored(worktree.id)
            ? base.tip
            : await scopes.start(worktree)
      const files =
        start === head && status.length === 0 ? [] : await this.diffToDisk(worktree.path, start, status)
      const couldBeMerged = !worktree.isMain && worktree.branch !== base.name && (ahead === 0 || behind > 0)
      return {
        ahead,
        behind,
        files: files.length,
        added: files.reduce((sum, { added }) => sum + added, 0),
        removed: files.reduce((sum, { removed }) => sum + removed, 0),
        uncommitted: status.length,
        merged: couldBeMerged && (await proofs.isMerged(worktree, head, base)),
        baseDiverged: base.diverged,
        paused: await pausedOperation(git, worktree.path),
      }
    })
  }

  private diffToDisk(checkout: string, start: string, status: StatusEntry[]): Promise<DiffEntry[]> {
    const { git } = this.deps
    if (status.length === 0) return diffFiles(git, checkout, [start, 'HEAD'])
    return this.withUntracked(checkout, status, (env) => diffFiles(git, checkout, [start], env))
  }

  private withUntracked<Result>(
    checkout: string,
    status: StatusEntry[],
    diff: (env: Environment) => Promise<Result>,
  ): Promise<Result> {
    const { git } = this.deps
    const untracked = status
      .filter((entry) => entry.status === 'untracked' && !entry.path.endsWith('/'))
      .map(({ path }) => path)
    return withIndexCopy(checkout, async (env) => {
      // Announced but not stored: they show in the diff, and no object is written. One may be gone by now.
      await runOnPaths(git, checkout, ['add', '--intent-to-add'], untracked, { env, expect: [128] })
      return diff(env)
    })
  }
}
