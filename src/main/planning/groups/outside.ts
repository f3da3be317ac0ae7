import type { Watcher } from '../../checkouts/worktrees/index.ts'
import { DeferredSignal, SharedReads } from '../../platform/system/index.ts'
import { hasLanded, type WorkDeps } from './lane-work.ts'
import type { GroupState, LaneState } from './model.ts'

/** Notices what others do to a lane: its branch merged by hand or on the forge, or its worktree deleted. */
export class Outside {
  private readonly deps: WorkDeps
  private readonly looks = new SharedReads<void>()

  constructor(deps: WorkDeps & { watcher: Watcher }) {
    this.deps = deps
    const stirred = new DeferredSignal<string>()
    stirred.on((projectId) => this.lookIn(projectId))
    deps.worktrees.changed.on((projectId) => stirred.emit(projectId))
    for (const { changed } of [deps.watcher, deps.pullRequests, deps.landing])
      changed.on(({ projectId }) => stirred.emit(projectId))
    deps.worktrees.forgotten.on(({ id: gone }) => {
      for (const { id, desk } of deps.journal.all())
        if (desk === gone) deps.journal.record(id, { type: 'desk', worktreeId: null })
    })
  }

  look(groupId: string): Promise<void> {
    return this.looks.read(groupId, async () => {
      const group = this.deps.journal.find(groupId)
      for (const lane of group?.lanes.filter(isAtRest) ?? []) if (group) await this.lookAt(group, lane)
    })
  }

  private lookIn(projectId: string): void {
    for (const group of this.deps.journal.all())
      if ([group.projectId, ...(group.with ?? [])].includes(projectId) && group.lanes.some(isAtRest))
        this.look(group.id).catch(() => {})
  }

  private async lookAt(group: GroupState, lane: LaneState): Promise<void> {
    const { journal, worktrees, pullRequests, background } = this.deps
    const worktree =
      lane.worktreeId && worktrees.exists(lane.worktreeId) ? worktrees.get(lane.worktreeId) : null
    const pull = worktree && pullRequests.known(worktree)
    // A merge on the forge is fetched first, since what builds on the lane needs the base that holds it.
    if (worktree && pull?.state === 'merged') await this.deps.merges.fetchBase(worktree)
    const landed = !lane.empty && (await hasLanded(this.deps, group, lane))
    const now = journal.find(group.id)?.lanes.find(({ id }) => id === lane.id)
    if (background.signal.aborted || now?.moves !== lane.moves) return
    if (landed) journal.record(group.id, { type: 'landed', lane: lane.id })
    else if (!worktree && lane.stage !== 'failed' && !journal.get(group.id).halt)
      journal.record(group.id, {
        type: 'lane-failed',
        lane: lane.id,
        reason: 'Its worktree was deleted.',
        retryAt: 'prepare',
      })
  }
}

function isAtRest({ stage, head }: LaneState): boolean {
  return head !== null && (stage === 'review' || stage === 'ready' || stage === 'failed')
}
