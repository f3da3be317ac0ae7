import { existsSync } from 'node:fs'
import { SpinneyError } from '../../../shared/errors.ts'
import { ownMember } from '../../../shared/members.ts'
import type { Worktree } from '../../../shared/methods/worktrees.ts'

/** False while its files are still being checked out, and when its folder is gone. */
export function hasFiles({ preparation, path }: Worktree): boolean {
  return (
    preparation.steps.every(({ name, state }) => name !== 'checkout' || state === 'done') && existsSync(path)
  )
}

/** Its repository is there too. */
export function isPresentMember(worktree: Worktree): boolean {
  return hasFiles(worktree) && ownMember(worktree)?.state !== 'missing'
}

export function present(worktree: Worktree): Worktree {
  if (hasFiles(worktree)) return worktree
  throw worktree.preparation.state === 'preparing'
    ? new SpinneyError('not-ready', 'This worktree is still being checked out.', 'Wait a moment.')
    : new SpinneyError(
        'folder-missing',
        `The folder ${worktree.path} is not there.`,
        'Put it back, or remove the worktree.',
      )
}

export function branchOf(worktree: Worktree): string {
  if (worktree.branch !== null) return worktree.branch
  throw new SpinneyError(
    'detached',
    `${worktree.title} is not on a branch.`,
    'Finish any rebase there, or run `git switch -c <name>`.',
  )
}
