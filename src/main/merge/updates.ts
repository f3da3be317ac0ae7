// Nothing is stashed, since all worktrees share the stash: an update starts from committed work.
import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { hasCode, SpinneyError } from '../../shared/errors.ts'
import type { Delivery } from '../../shared/methods/delivery.ts'
import type { CaughtUp, Updated, UpdateRequest } from '../../shared/methods/merge.ts'
import type { Worktree } from '../../shared/methods/worktrees.ts'
import { oneLine } from '../../shared/quoting.ts'
import { listSome } from '../../shared/text.ts'
import type { Agents } from '../agents/agents.ts'
import type { AfterUpdate } from '../creation/after-update.ts'
import type { Base } from '../git/base.ts'
import { operationInProgress, type Operation } from '../git/git-dir.ts'
import { runOnPaths } from '../git/pathspec.ts'
import { divergence, HEADS, mergeBase } from '../git/refs.ts'
import { gitMessage } from '../git/runner.ts'
import { conflictsIn, readStatus } from '../git/status.ts'
import { changedPaths, refuseOverwriting } from '../git/trees.ts'
import type { Foundations } from '../system/foundations.ts'
import { KeyedQueue } from '../system/queues.ts'
import { hookOptions } from '../worktrees/forks.ts'
import { branchOf, present } from '../worktrees/present.ts'
import type { Watcher } from '../worktrees/watcher.ts'
import type { Worktrees } from '../worktrees/worktrees.ts'
import { refuseOperation, type Merges } from './merges.ts'
import { fetchRef, requirePushTarget } from './push.ts'

type Deps = Foundations & {
  worktrees: Worktrees
  watcher: Watcher
  merges: Merges
  agents: Agents
  afterUpdate: AfterUpdate
}

/** The user's settings must not stash, fold commits, or move other worktrees' branches. */
const REBASE = ['rebase', '--no-autostash', '--no-autosquash', '--no-update-refs', '--no-fork-point']
const MERGE = [
  'merge',
  '--ff',
  '--no-edit',
  '--commit',
  '--no-squash',
  '--no-autostash',
  '--no-overwrite-ignore',
]

function pausedIn({ path, title }: Worktree): Operation {
  const operation = operationInProgress(path)
  if (operation && operation !== 'bisect') return operation
  throw new SpinneyError(
    'no-operation',
    `No merge or rebase is paused in ${title}.`,
    'There is nothing to go on with.',
  )
}

export class Updates {
  private readonly deps: Deps
  private readonly queue = new KeyedQueue()

  constructor(deps: Deps) {
    this.deps = deps
  }

  /** Fetches first. */
  update({ worktreeId, from, ...options }: UpdateRequest, signal: AbortSignal): Promise<Updated> {
    const { git, merges, worktrees } = this.deps
    return this.inWorktree(worktreeId, async (worktree) => {
      refuseOperation(worktree)
      if (from === 'remote') {
        const { remote, branch, tracking } = await requirePushTarget(git, worktree)
        const tip = await fetchRef(git, worktree.path, remote, HEADS + branch, tracking, signal)
        return this.takeIn(worktree, { name: `the remote ${branch}`, tip }, options)
      }
      const warnings = await merges.fetchBase(worktree)
      const updated = await this.takeIn(worktree, await worktrees.baseOf(worktree), options)
      return { ...updated, warnings: [...warnings, ...updated.warnings] }
    })
  }

  /** Merges in a base that was just read, with no fetch. */
  async mergeBase(worktreeId: string, base: Base): Promise<void> {
    await this.inWorktree(worktreeId, (worktree) => {
      refuseOperation(worktree)
      return this.takeIn(worktree, base, { rebase: false, commit: false })
    })
  }

  continue(worktreeId: string): Promise<CaughtUp> {
    const { git } = this.deps
    return this.inWorktree(worktreeId, async (worktree) => {
      const operation = pausedIn(worktree)
      const conflicts = conflictsIn(await readStatus(git, worktree.path))
      const texts = await Promise.all(
        conflicts.map((path) => readFile(join(worktree.path, path), 'utf8').catch(() => '')),
      )
      const marked = conflicts.filter((_path, index) => /^(<{7}|>{7}) /m.test(texts[index] ?? ''))
      if (marked.length > 0)
        throw new SpinneyError(
          'unresolved-conflicts',
          `Conflict markers remain in ${listSome(marked)}.`,
          'Resolve them, then continue.',
        )
      await runOnPaths(git, worktree.path, ['add', '--all'], conflicts)
      // A paused rebase has moved HEAD already.
      const before = await git.text(worktree.path, [
        'rev-parse',
        operation === 'rebase' ? 'ORIG_HEAD' : 'HEAD',
      ])
      await this.drive(worktree, [operation, '--continue'])
      return this.deps.afterUpdate(worktree, before)
    })
  }

  abort(worktreeId: string): Promise<void> {
    return this.inWorktree(worktreeId, (worktree) => this.drive(worktree, [pausedIn(worktree), '--abort']))
  }

  /** Null if the update went through without a conflict. */
  async sendConflicts(worktreeId: string, signal: AbortSignal): Promise<Delivery | null> {
    const { git, worktrees, agents } = this.deps
    const { path } = present(worktrees.get(worktreeId))
    if (!operationInProgress(path))
      await this.update({ worktreeId, from: 'base', rebase: false, commit: false }, signal).catch(
        (error: unknown) => {
          if (!hasCode(error, 'merge-conflict')) throw error
        },
      )
    const conflicts = conflictsIn(await readStatus(git, path))
    if (conflicts.length === 0) return null
    const operation = operationInProgress(path) ?? 'merge'
    const text = [
      `A ${operation} is paused in this worktree, with conflicts in: ${listSome(conflicts.map(oneLine), 200)}.`,
      `Resolve them so that the intent of both sides is kept, and run the tests. Then stage the files and run \`GIT_EDITOR=true git ${operation} --continue\`. Do not use \`git stash\`.`,
    ].join('\n\n')
    return agents.send({ worktreeId, text }, signal)
  }

  private inWorktree<Result>(
    worktreeId: string,
    work: (worktree: Worktree) => Promise<Result>,
  ): Promise<Result> {
    const { worktrees, watcher } = this.deps
    return this.queue.run(worktreeId, async () => {
      const worktree = present(await worktrees.fresh(worktreeId))
      return work(worktree).finally(async () => watcher.touch(await worktrees.fresh(worktreeId)))
    })
  }

  private async takeIn(
    worktree: Worktree,
    { name, tip }: { name: string; tip: string },
    { rebase, ...committing }: Omit<UpdateRequest, 'worktreeId' | 'from'>,
  ): Promise<Updated> {
    const { git, merges } = this.deps
    const branch = branchOf(worktree)
    const { ahead, behind } = await divergence(git, worktree.path, HEADS + branch, tip)
    const updated = { branch, from: name, commits: behind, prepared: false, warnings: [] }
    if (behind === 0) return updated
    const start = await mergeBase(git, worktree.path, 'HEAD', tip)
    const incoming = await changedPaths(git, worktree.path, start ?? 'HEAD', tip)
    const touched = new Set(incoming.map(({ path }) => path))
    // A fast-forward that goes round the uncommitted files cannot stop half-way, so they may stay.
    const forward =
      ahead === 0 && !(await readStatus(git, worktree.path)).some(({ path }) => touched.has(path))
    if (!forward) await merges.commitAll(worktree, committing)
    const added = new Set(incoming.filter(({ kind }) => kind === 'A').map(({ path }) => path))
    const fromHere = await changedPaths(git, worktree.path, 'HEAD', tip)
    refuseOverwriting(
      worktree.path,
      fromHere.filter(({ kind, path }) => kind === 'D' || added.has(path)),
    )
    const before = await git.text(worktree.path, ['rev-parse', 'HEAD'])
    await this.drive(
      worktree,
      rebase && !forward ? [...REBASE, tip] : [...MERGE, '-m', `Merge ${name} into ${branch}`, tip],
    )
    return { ...updated, ...(await this.deps.afterUpdate(worktree, before)) }
  }

  private async drive(worktree: Worktree, args: string[]): Promise<void> {
    const { git } = this.deps
    const result = await git.run(worktree.path, [...hookOptions(worktree), ...args], {
      slow: true,
      expect: 'any',
    })
    if (result.code === 0) return
    const conflicts = conflictsIn(await readStatus(git, worktree.path))
    if (conflicts.length === 0)
      throw new SpinneyError(
        'git-failed',
        `The ${args[0]} stopped: ${gitMessage(result)}`,
        'Mend what Git reports, then try again.',
      )
    throw new SpinneyError(
      'merge-conflict',
      `The ${args[0]} is paused with conflicts in ${listSome(conflicts)}.`,
      'Resolve them and run `spinney update <wt> --continue`, or give up with --abort.',
    )
  }
}
