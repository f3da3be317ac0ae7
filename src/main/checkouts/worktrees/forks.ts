import { SpinneyError } from '../../../shared/errors.ts'
import type { Worktree } from '../../../shared/methods/worktrees.ts'

/** It holds a stranger's pull request, and the user has not agreed to run its code or give it their files. */
export function isUntrustedFork({ source }: Pick<Worktree, 'source'>): boolean {
  return source?.fork?.trusted === false
}

export function refuseUntrustedFork(worktree: Worktree): void {
  if (!isUntrustedFork(worktree)) return
  throw new SpinneyError(
    'fork-not-trusted',
    `${worktree.title} comes from the fork ${worktree.source?.fork?.repository}, whose code may not run here yet.`,
    'Read its changes, then trust it in the Git card or with `spinney retry <wt> --trust-fork`.',
  )
}
