import type { Handlers } from '../../../shared/method.ts'
import type { mergeMethods } from '../../../shared/methods/merge.ts'
import type { Merges } from './merges.ts'
import type { PausedWork } from './paused-work.ts'
import type { Updates } from './updates.ts'

export function mergeHandlers({
  merges,
  updates,
  paused,
}: {
  merges: Merges
  updates: Updates
  paused: PausedWork
}): Handlers<typeof mergeMethods> {
  return {
    'merge.update': (request, { signal }) => updates.update(request, signal),
    'review.paused': ({ worktreeId }) => paused.read(worktreeId),
    'review.conflict': ({ worktreeId, path }) => paused.sides(worktreeId, path),
    'merge.resolve': (request) => paused.resolve(request),
    'merge.continue': ({ worktreeId, shown }) => paused.continue(worktreeId, shown),
    'merge.abort': ({ worktreeId }) => paused.abort(worktreeId),
    'merge.sendConflicts': ({ worktreeId, only }, { signal }) =>
      paused.sendConflicts(worktreeId, only, signal),
    'merge.reconcileBase': ({ worktreeId }) => merges.reconcileBase(worktreeId),
  }
}
