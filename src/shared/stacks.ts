import type { Worktree } from './methods/worktrees.ts'

/** Such a branch lives on after it is merged, so what builds on it stays there. */
export function isLongLived(branch: string): boolean {
  return /^(main|master|trunk|dev|develop|development|staging|production|next|(release|stable)([/-].*)?)$/.test(
    branch,
  )
}

/** The worktree that this one is stacked on. */
export function parentOf({ id, base }: Worktree, all: Worktree[]): Worktree | undefined {
  if (isLongLived(base)) return undefined
  return all.find(
    (other) =>
      (other.branch ?? other.rebasing) === base && other.base !== base && other.id !== id && !other.isMain,
  )
}

/** Each right after its parent, and otherwise in the order given. */
export function inStackOrder(all: Worktree[]): { worktree: Worktree; depth: number }[] {
  const ordered = new Map<Worktree, number>()
  const parents = new Map(all.map((worktree) => [worktree, parentOf(worktree, all)]))
  function place(worktree: Worktree, depth: number): void {
    if (ordered.has(worktree)) return
    ordered.set(worktree, depth)
    for (const child of all) if (parents.get(child) === worktree) place(child, depth + 1)
  }
  for (const worktree of all) if (!parents.get(worktree)) place(worktree, 0)
  // Branches that are each other's base have no root.
  for (const worktree of all) place(worktree, 0)
  return [...ordered].map(([worktree, depth]) => ({ worktree, depth }))
}
