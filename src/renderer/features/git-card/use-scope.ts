import type { Scope } from '../../../shared/methods/review.ts'
import type { Worktree } from '../../../shared/methods/worktrees.ts'
import { boardKey, readView, useView } from '../../host/views.ts'

export function savedScope({ id, isMain }: Worktree): Scope {
  return readView(boardKey(id, 'scope')) || (isMain ? 'uncommitted' : 'all')
}

export function useScope(worktree: Worktree): [Scope, (scope: Scope) => void] {
  const [, setScope] = useView(boardKey(worktree.id, 'scope'))
  return [savedScope(worktree), setScope]
}
