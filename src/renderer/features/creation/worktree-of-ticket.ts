import type { Ticket } from '../../../shared/methods/forge.ts'
import type { Worktree } from '../../../shared/methods/worktrees.ts'

/** The worktree that was made from an issue or a pull request, or whose pull request it is. */
export function worktreeOf(
  { kind, number }: Ticket,
  worktrees: Worktree[] = [],
  pullRequests: Record<string, { number: number }> = {},
): Worktree | undefined {
  return worktrees.find(
    ({ id, source, missing }) =>
      !missing &&
      ((source?.kind === kind && source.number === number) || pullRequests[id]?.number === number),
  )
}
