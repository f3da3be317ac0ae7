import { COMMIT_ID } from '../../../shared/kinds.ts'
import { memberIds } from '../../../shared/members.ts'
import type { Scope } from '../../../shared/methods/review.ts'
import type { Worktree } from '../../../shared/methods/worktrees.ts'
import { boardKey, readView, saveView, useView } from '../../host/views.ts'

export function savedScope({ id, isMain }: Worktree): Scope {
  return readView(boardKey(id, 'scope')) || (isMain ? 'uncommitted' : 'all')
}

export function useScope(worktree: Worktree): [Scope, (scope: Scope) => void] {
  useView(boardKey(worktree.id, 'scope'))
  function setScope(scope: Scope): void {
    // A commit is one repository's. Any other scope is the task's.
    for (const id of COMMIT_ID.test(scope) ? [worktree.id] : memberIds(worktree))
      saveView(boardKey(id, 'scope'), scope)
  }
  return [savedScope(worktree), setScope]
}
