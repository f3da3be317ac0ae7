// Everything that adds cards to a dockview, or takes them off it.
import type { DockviewApi, IDockviewPanel, SerializedDockview } from 'dockview-react'
import type { Worktree } from '../../../shared/methods/worktrees.ts'
import { cardId, type Card } from '../navigation/index.ts'
import { withGaps } from './gaps.ts'
import { CARD_KINDS } from './kinds.ts'

export function cardOf(panel: IDockviewPanel): Card {
  return panel.params as Card
}

export function addCard(board: DockviewApi, card: Card): IDockviewPanel | undefined {
  const kind = CARD_KINDS[card.kind]
  const existing = board.getPanel(cardId(card))
  if (existing || !kind) return existing
  const { stackWith, splitFrom = [], direction } = kind.placement
  const find = (kinds: string[]): IDockviewPanel | undefined =>
    board.panels.findLast((panel) => kinds.includes(cardOf(panel).kind))
  // A card with no subject holds the place of the first one that has one.
  const placeholder = card.subject ? board.getPanel(card.kind) : undefined
  const sibling = placeholder ?? find(stackWith)
  const neighbour = find(splitFrom)
  const panel = board.addPanel({
    id: cardId(card),
    component: 'card',
    title: kind.title,
    params: card,
    // What an agent or the CLI opens must not take the keyboard from the user.
    inactive: !placeholder?.api.isActive,
    renderer: kind.keepAlive ? 'always' : 'onlyWhenVisible',
    minimumWidth: 240,
    minimumHeight: 120,
    position: sibling
      ? { referencePanel: sibling }
      : neighbour
        ? { referencePanel: neighbour, direction }
        : { direction },
  })
  if (placeholder) board.removePanel(placeholder)
  return panel
}

export function restoreLayout(board: DockviewApi, saved: string | undefined): void {
  try {
    if (saved) {
      board.fromJSON(withGaps(JSON.parse(saved) as SerializedDockview))
      for (const panel of board.panels) if (!CARD_KINDS[cardOf(panel).kind]) board.removePanel(panel)
      return
    }
  } catch {
    // A layout holds no work, so one that cannot be read gives way to the first one.
    board.clear()
  }
  const agent = addCard(board, { kind: 'agent' })
  const git = addCard(board, { kind: 'git' })
  addCard(board, { kind: 'files' })
  git?.api.setActive()
  agent?.api.setActive()
}

/** Gives the board one card of this kind for each subject, and no other. */
export function matchCards(board: DockviewApi, kind: string, subjects: string[]): void {
  for (const subject of subjects) addCard(board, { kind, subject })
  for (const panel of board.panels) {
    const card = cardOf(panel)
    if (card.kind === kind && card.subject && !subjects.includes(card.subject)) board.removePanel(panel)
  }
}

export async function closeCard(board: DockviewApi, card: Card, worktree: Worktree): Promise<void> {
  if ((await CARD_KINDS[card.kind]?.close?.({ worktree, subject: card.subject })) === false) return
  board.getPanel(cardId(card))?.api.close()
}

export function toggleMaximised(board: DockviewApi, panel: IDockviewPanel | undefined): void {
  if (board.hasMaximizedGroup()) board.exitMaximizedGroup()
  else panel?.api.maximize()
}
