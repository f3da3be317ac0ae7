import type { ChangeSummary } from '../../../shared/methods/review.ts'
import type { Worktree } from '../../../shared/methods/worktrees.ts'
import { inStackOrder } from '../../../shared/stacks.ts'
import { useHost } from '../../host/queries.ts'

/** Every checkout but the main one, in the column's order. */
export function useLinkedWorktrees(projectId: string | null): Worktree[] {
  const all = useHost('worktrees.list', projectId ? { projectId } : null).data ?? []
  return inStackOrder(all.filter(({ isMain }) => !isMain)).map(({ worktree }) => worktree)
}

/** False while its folder is missing, or is still being checked out. */
export function hasFiles({ missing, preparation }: Worktree): boolean {
  const checkout = preparation.steps.find(({ name }) => name === 'checkout')
  return (
    !missing &&
    !(preparation.state === 'preparing' && (checkout?.state === 'waiting' || checkout?.state === 'running'))
  )
}

export function useSummary(worktree: Worktree): ChangeSummary | undefined {
  return useHost('review.summary', hasFiles(worktree) ? { worktreeId: worktree.id } : null).data
}
