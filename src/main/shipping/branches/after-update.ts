import type { CaughtUp } from '../../../shared/methods/merge.ts'
import type { Worktree } from '../../../shared/methods/worktrees.ts'

/**
 * Fits what is installed and migrated in a worktree to its new commits. `before` is the commit that it was at. It
 * never throws for the setup, since the update has happened.
 */
export type AfterUpdate = (worktree: Worktree, before: string) => Promise<CaughtUp>
