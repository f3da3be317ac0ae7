import type { DockviewApi } from 'dockview-react'
import { ArrowLeft, ArrowRight, Columns2, Maximize2, Rows2, X } from 'lucide-react'
import type { Worktree } from '../../../shared/methods/worktrees.ts'
import { useCommands } from '../commands/index.ts'
import { fileCommands } from '../files-card/index.ts'
import { useMemberCommands } from '../members/index.ts'
import { worktreeActions } from '../worktree-actions/index.ts'
import { useShownMember } from '../worktrees/index.ts'
import { cardOf, closeCard, toggleMaximised } from './layout.ts'
import { useNewCardCommands } from './use-new-card-commands.ts'

/** The commands of the board that is on top. They are offered before it is laid out, so no quick key is lost. */
export function BoardCommands({ board, worktree }: { board?: DockviewApi; worktree: Worktree }): null {
  function step(by: number): void {
    if (!board) return
    const { panels, activePanel } = board
    panels.at(((activePanel ? panels.indexOf(activePanel) : 0) + by) % panels.length)?.api.setActive()
  }
  function split(position: 'right' | 'bottom'): void {
    const panel = board?.activePanel
    if (panel && panel.group.size > 1) panel.api.moveTo({ group: panel.group, position })
  }
  const { shown = worktree } = useShownMember(worktree)
  useCommands([
    ...useNewCardCommands(worktree.id),
    ...fileCommands(shown.id),
    ...useMemberCommands(worktree),
    {
      id: 'card.close',
      label: 'Close card',
      icon: X,
      run: () => board?.activePanel && closeCard(board, cardOf(board.activePanel), worktree),
    },
    {
      id: 'card.maximise',
      label: 'Maximise or restore card',
      icon: Maximize2,
      run: () => board && toggleMaximised(board, board.activePanel),
    },
    { id: 'card.next', label: 'Next card', icon: ArrowRight, run: () => step(1) },
    { id: 'card.previous', label: 'Previous card', icon: ArrowLeft, run: () => step(-1) },
    {
      id: 'card.splitRight',
      label: 'Move card out of its stack, to the right',
      icon: Columns2,
      run: () => split('right'),
    },
    {
      id: 'card.splitDown',
      label: 'Move card out of its stack, downwards',
      icon: Rows2,
      run: () => split('bottom'),
    },
    ...worktreeActions(worktree),
  ])
  return null
}
