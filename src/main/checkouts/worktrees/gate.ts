// Every Git command of Spinney's that changes a checkout's files, index or HEAD goes through this gate, and so does
// saving a file in the window:
// - changes to one checkout never overlap, even with one that an earlier host began;
// - none begins once the checkout is being deleted;
// - each is announced when it ends.
// A Git hook that calls Spinney is part of the change that runs it, and so is let in while that one waits.
// Otherwise a change must not enter the gate again, nor wait for a person or a setup. It may join the repository's write
// queue; the other way round would deadlock.
import { SpinneyError } from '../../../shared/errors.ts'
import type { Worktree } from '../../../shared/methods/worktrees.ts'
import { finishCommits, hasUnfinishedCommit, HeldGit, type Git } from '../../platform/git/index.ts'
import { KeyedQueue } from '../../platform/system/index.ts'
import { hasFiles, present } from './present.ts'
import type { Watcher } from './watcher.ts'
import type { Worktrees } from './worktrees.ts'

export interface Held {
  /** As it is now that the change has its turn. */
  worktree: Worktree
  git: HeldGit
}

type Change<Result> = (held: Held) => Promise<Result>

interface Deps {
  git: Git
  worktrees: Worktrees
  watcher: Watcher
}

export class CheckoutGate {
  /** Runs each change, for a feature that must know what it did to the files. */
  aroundChange = <Result>(_worktree: Worktree, change: () => Promise<Result>): Promise<Result> => change()
  private readonly deps: Deps
  private readonly queue = new KeyedQueue()
  private readonly deleting = new Set<string>()
  /** For each checkout, the change under way and those that its hooks have begun. */
  private readonly lent = new Map<string, HeldGit[]>()

  constructor(deps: Deps) {
    this.deps = deps
  }

  change<Result>(worktreeId: string, work: Change<Result>): Promise<Result> {
    const { worktrees } = this.deps
    return this.inTurn(worktreeId, async () => {
      const worktree = present(await worktrees.fresh(worktreeId))
      try {
        return await this.aroundChange(worktree, () => this.lend(worktree, work))
      } finally {
        await this.announce(worktree)
      }
    })
  }

  /** Each change begins by finishing the commits that an earlier host left. This does so without waiting for one. */
  async recover(worktrees: Worktree[]): Promise<void> {
    const unfinished = worktrees.filter(
      (worktree) => hasFiles(worktree) && hasUnfinishedCommit(worktree.path),
    )
    await Promise.all(unfinished.map(({ id }) => this.change(id, async () => {})))
  }

  /** For the first files of a checkout, or for its move: it is not there to be read or watched meanwhile. */
  fill<Result>(worktreeId: string, work: Change<Result>): Promise<Result> {
    return this.inTurn(worktreeId, () => this.lend(this.deps.worktrees.get(worktreeId), work))
  }

  /** Waits for the change under way, and refuses all others until `work` has ended. */
  async delete<Result>(worktreeId: string, work: () => Promise<Result>): Promise<Result> {
    this.refuseDeleting(worktreeId)
    if (this.depthOfCaller(worktreeId) > 0)
      throw new SpinneyError(
        'worktree-in-use',
        'A Git hook cannot delete the worktree that it runs for.',
        'Delete it once that Git command has ended.',
      )
    this.deleting.add(worktreeId)
    return this.queue
      .run(worktreeId, () => this.afterEarlierHosts(worktreeId).then(work))
      .finally(() => this.deleting.delete(worktreeId))
  }

  refuseDeleting(worktreeId: string): void {
    if (!this.deleting.has(worktreeId)) return
    throw new SpinneyError(
      'being-deleted',
      'This worktree is being deleted.',
      'Wait for that. It can then be restored from the trash.',
    )
  }

  /** How many of this checkout's changes wait for the caller. */
  private depthOfCaller(worktreeId: string): number {
    return (this.lent.get(worktreeId) ?? []).filter((git) => git.isWaitingForCaller).length
  }

  private async inTurn<Result>(worktreeId: string, work: () => Promise<Result>): Promise<Result> {
    this.refuseDeleting(worktreeId)
    const depth = this.depthOfCaller(worktreeId)
    return this.queue.run(depth === 0 ? worktreeId : `${worktreeId} ${depth}`, async () => {
      await this.afterEarlierHosts(worktreeId)
      this.refuseDeleting(worktreeId)
      return work()
    })
  }

  private async afterEarlierHosts(worktreeId: string): Promise<void> {
    await this.deps.git.afterEarlierHosts(this.deps.worktrees.get(worktreeId).path)
  }

  private async lend<Result>(worktree: Worktree, work: Change<Result>): Promise<Result> {
    const git = new HeldGit(this.deps.git, worktree.path)
    this.lent.set(worktree.id, [...(this.lent.get(worktree.id) ?? []), git])
    try {
      await finishCommits(git)
      return await work({ worktree, git })
    } finally {
      git.giveBack()
      const others = (this.lent.get(worktree.id) ?? []).filter((other) => other !== git)
      if (others.length > 0) this.lent.set(worktree.id, others)
      else this.lent.delete(worktree.id)
    }
  }

  private async announce({ id, projectId }: Worktree): Promise<void> {
    const { worktrees, watcher } = this.deps
    // A failure to read the list must not hide how the change went.
    const all = await worktrees.list(projectId).catch(() => worktrees.known(projectId))
    const now = all.find((worktree) => worktree.id === id)
    if (now && hasFiles(now)) watcher.touch(now)
  }
}

/** For a checkout that is put together in the trash, where nothing else can reach it. */
export function gitForUnlisted(git: Git, folder: string): HeldGit {
  return new HeldGit(git, folder)
}
