import type { Handlers } from '../../shared/method.ts'
import type { mergeMethods } from '../../shared/methods/merge.ts'
import { mergeBranch, pushBranch, type FinishDeps } from './finishing.ts'
import type { Updates } from './updates.ts'

export function mergeHandlers(deps: FinishDeps & { updates: Updates }): Handlers<typeof mergeMethods> {
  const { merges, updates } = deps
  return {
    'merge.update': (request, { signal }) => updates.update(request, signal),
    'merge.continue': ({ worktreeId }) => updates.continue(worktreeId),
    'merge.abort': ({ worktreeId }) => updates.abort(worktreeId),
    'merge.sendConflicts': ({ worktreeId }, { signal }) => updates.sendConflicts(worktreeId, signal),
    'merge.push': ({ worktreeId, force }, context) => pushBranch(deps, worktreeId, force, context),
    'merge.run': (request, context) => mergeBranch(deps, request, context),
    'merge.reconcileBase': ({ worktreeId }) => merges.reconcileBase(worktreeId),
  }
}
