import { create } from 'zustand'
import type { Card } from './card.ts'
import { openBoardWith, showMember } from './members.ts'

/** For each board, the card that should come to the front. The board need not be mounted yet. */
export const useCardRequests = create<Record<string, Card | undefined>>(() => ({}))

export function openCard(worktreeId: string, card: Card): void {
  const board = card.kind === 'shell' ? undefined : openBoardWith(worktreeId)
  if (board && (card.kind === 'git' || card.kind === 'files')) showMember(board.id, worktreeId)
  useCardRequests.setState({ [board?.id ?? worktreeId]: card })
}
