import type { Handlers } from '../../shared/method.ts'
import type { mergeMethods } from '../../shared/methods/merge.ts'
import type { Merges } from './merges.ts'

export function mergeHandlers({ merges }: { merges: Merges }): Handlers<typeof mergeMethods> {
  return {
    'merge.run': ({ worktreeId, ...options }) => merges.mergeLocally(worktreeId, options),
    'merge.reconcileBase': ({ worktreeId }) => merges.reconcileBase(worktreeId),
  }
}
