import type { Handlers } from '../../../shared/method.ts'
import type { mergeMethods } from '../../../shared/methods/merge.ts'
import type { Merges } from './merges.ts'
import type { Updates } from './updates.ts'

export function mergeHandlers({
  merges,
  updates,
}: {
  merges: Merges
  updates: Updates
}): Handlers<typeof mergeMethods> {
  return {
    'merge.update': (request, { signal }) => updates.update(request, signal),
    'merge.continue': ({ worktreeId }) => updates.continue(worktreeId),
    'merge.abort': ({ worktreeId }) => updates.abort(worktreeId),
    'merge.sendConflicts': ({ worktreeId }, { signal }) => updates.sendConflicts(worktreeId, signal),
    'merge.reconcileBase': ({ worktreeId }) => merges.reconcileBase(worktreeId),
  }
}
