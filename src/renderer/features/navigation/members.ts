import type { Worktree } from '../../../shared/methods/worktrees.ts'
import { hostQuery, queryClient } from '../../host/queries.ts'
import { boardKey, readView, saveView } from '../../host/views.ts'

export const shownMemberKey = (boardId: string): string => boardKey(boardId, 'repository')

export function showMember(boardId: string, worktreeId: string): void {
  saveView(shownMemberKey(boardId), worktreeId)
}

/** The open checkout, if this worktree is a member of its task. That one's board shows them all. */
export function openBoardWith(worktreeId: string): Worktree | undefined {
  const projectId = readView('project')
  const all = projectId
    ? queryClient.getQueryData<Worktree[]>(hostQuery('worktrees.list', { projectId }).queryKey)
    : []
  const open = all?.find(({ id }) => id === readView(`open:${projectId}`))
  return open?.members?.some((member) => member.worktreeId === worktreeId) ? open : undefined
}
