import type { Clash } from '../../../shared/methods/conflicts.ts'
import type { Worktree } from '../../../shared/methods/worktrees.ts'

/**
 * First as many as can land untouched, taking each time the one that clashes with the fewest others; then
 * those that need a conflict resolved. A stacked branch follows its base, and ties go to the earlier one.
 */
export function landingOrder(worktrees: Worktree[], clashes: Clash[]): Worktree[] {
  const rivalsOf = (id: string): (string | null)[] =>
    clashes.flatMap(({ aId, bId }) => (aId === id ? [bId] : bId === id ? [aId] : []))
  const rivals = new Map(worktrees.map(({ id }) => [id, rivalsOf(id)]))
  const left = new Map(worktrees.map((worktree) => [worktree.id, worktree]))
  const cost = ({ id, base }: Worktree): number => {
    const waiting = rivals.get(id)?.filter((rival) => left.has(rival ?? '')).length ?? 0
    const needsResolving = waiting < (rivals.get(id)?.length ?? 0)
    const stacked = [...left.values()].some(({ branch }) => branch === base)
    return waiting + worktrees.length * (Number(needsResolving) + 2 * Number(stacked))
  }
  return worktrees.map(() => {
    const next = [...left.values()].reduce((best, each) => (cost(each) < cost(best) ? each : best))
    left.delete(next.id)
    return next
  })
}
