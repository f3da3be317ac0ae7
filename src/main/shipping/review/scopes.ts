import { SpinneyError } from '../../../shared/errors.ts'
import type { Scope } from '../../../shared/methods/review.ts'
import type { Worktree } from '../../../shared/methods/worktrees.ts'
import type { Worktrees } from '../../checkouts/worktrees/index.ts'
import type { Foundations } from '../../platform/foundations.ts'
import {
  editTree,
  isAncestor,
  lightSnapshotTree,
  mergeBase,
  mergeOver,
  resetPaths,
  resolveCommit,
  treeOf,
} from '../../platform/git/index.ts'
import { KeyedQueue } from '../../platform/system/index.ts'
import type { Footings } from '../branches/index.ts'
import type { Range } from './range.ts'
import type { Snapshots } from './snapshots.ts'
import { untouchedSince } from './viewed.ts'

type Deps = Foundations & { worktrees: Worktrees; snapshots: Snapshots; footings: Footings }

/** What each scope compares. */
export class Scopes {
  private readonly deps: Deps
  private readonly seenEdits = new KeyedQueue()

  constructor(deps: Deps) {
    this.deps = deps
  }

  async range(worktree: Worktree, scope: Scope): Promise<Range> {
    const { git, snapshots } = this.deps
    if (scope === 'uncommitted')
      return { from: await git.text(worktree.path, ['rev-parse', 'HEAD']), to: null }
    if (scope === 'all') return { from: await this.start(worktree), to: null }
    if (scope === 'unseen')
      return { from: (await this.seenEdits.run(worktree.id, () => this.seen(worktree))).files, to: null }
    if (scope === 'turn') {
      const running = snapshots.get(worktree, 'running')
      if (running) return { from: running.trees.before, to: null }
      const { before = 'HEAD', after = 'HEAD' } = snapshots.lastTurn(worktree)?.trees ?? {}
      return { from: before, to: after }
    }
    if (!(await resolveCommit(git, worktree.path, scope)))
      throw new SpinneyError(
        'commit-not-found',
        `There is no commit ${scope.slice(0, 7)}.`,
        'Choose another from the history.',
      )
    const parent = await resolveCommit(git, worktree.path, `${scope}^`)
    return {
      from: parent ?? (await git.text(worktree.path, ['mktree'], { input: '' })),
      to: scope,
    }
  }

  /** The user has looked at these files as they are on disk, or at all of them. */
  markSeen(worktree: Worktree, paths: string[] | 'all', at: number = Date.now()): Promise<void> {
    const { git, snapshots } = this.deps
    return this.seenEdits.run(worktree.id, async () => {
      const seen = await this.seen(worktree)
      let files =
        paths === 'all'
          ? await lightSnapshotTree(git, worktree.path)
          : await this.withFiles(worktree.path, seen.files, paths)
      const asSeen = paths === 'all' ? paths : await untouchedSince(at, worktree.path, paths)
      if (asSeen !== 'all' && asSeen.length < paths.length)
        files = await this.withFiles(worktree.path, seen.files, asSeen)
      await snapshots.save(worktree, 'seen', { trees: { files }, details: { start: seen.start } })
    })
  }

  /** All that the branch did to these files is new again. */
  markUnseen(worktree: Worktree, paths: string[]): Promise<void> {
    const { git, snapshots } = this.deps
    return this.seenEdits.run(worktree.id, async () => {
      const { files: seen, start } = await this.seen(worktree)
      const files = await editTree(git, worktree.path, seen, (env) =>
        resetPaths(git, worktree.path, start, paths, env),
      )
      await snapshots.save(worktree, 'seen', { trees: { files }, details: { start } })
    })
  }

  /** `tree` with these paths as they are on disk. */
  private withFiles(checkout: string, tree: string, paths: string[]): Promise<string> {
    const { git } = this.deps
    const update = [
      '-c',
      'core.safecrlf=false',
      'update-index',
      '--add',
      '--remove',
      '--replace',
      '-z',
      '--stdin',
    ]
    return editTree(git, checkout, tree, async (env) => {
      const { code } = await git.run(checkout, update, {
        env,
        input: paths.map((path) => `${path}\0`).join(''),
        expect: [128],
      })
      // That cannot tell a deleted file from the folder in its place, which a whole snapshot can.
      if (code !== 0) await resetPaths(git, checkout, await lightSnapshotTree(git, checkout), paths, env)
    })
  }

  /** Where the branch's own work begins. */
  async start(worktree: Worktree): Promise<string> {
    const { git, worktrees, footings } = this.deps
    const [head, base] = await Promise.all([
      git.text(worktree.path, ['rev-parse', 'HEAD']),
      worktrees.baseOf(worktree),
    ])
    const [fork, own] = await Promise.all([
      mergeBase(git, worktree.path, head, base.tip),
      footings.startOf(worktree, head, base),
    ])
    // After a merge of the base, a diff from the older commit would show the base's work too.
    if (own && (!fork || (await isAncestor(git, worktree.path, fork, own)))) return own
    return fork ?? head
  }

  /** What came in from the base since the last look counts as seen: it is not this branch's work. */
  private async seen(worktree: Worktree): Promise<{ files: string; start: string }> {
    const { git, snapshots } = this.deps
    const start = await this.start(worktree)
    const seen = snapshots.get(worktree, 'seen')
    if (seen?.details.start === start) return { files: seen.trees.files, start }
    const startTree = await treeOf(git, worktree.path, start)
    if (!seen || !(await resolveCommit(git, worktree.path, seen.details.start)))
      return { files: startTree, start }
    const { tree, conflicts } = await mergeOver(git, worktree.path, seen.details.start, [
      seen.trees.files,
      startTree,
    ])
    const files = await editTree(git, worktree.path, tree, (env) =>
      resetPaths(git, worktree.path, seen.trees.files, conflicts, env),
    )
    await snapshots.save(worktree, 'seen', { trees: { files }, details: { start } })
    return { files, start }
  }
}
