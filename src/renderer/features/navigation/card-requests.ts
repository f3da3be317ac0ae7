import { create } from 'zustand'
import type { Card } from './card.ts'

/** For each board, the card that should come to the front. The board need not be mounted yet. */
export const useCardRequests = create<Record<string, Card | undefined>>(() => ({}))

export function openCard(worktreeId: string, card: Card): void {
  useCardRequests.setState({ [worktreeId]: card })
}
