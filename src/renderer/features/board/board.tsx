import { DockviewReact, type DockviewApi, type DockviewTheme } from 'dockview-react'
import { LayoutDashboard } from 'lucide-react'
import { use, useEffect, useMemo, useState, type ReactNode } from 'react'
import type { Worktree } from '../../../shared/methods/worktrees.ts'
import { useHost } from '../../host/queries.ts'
import { boardKey, readView, saveView } from '../../host/views.ts'
import { Empty } from '../../ui/empty.tsx'
import { useAgents } from '../agents/index.ts'
import { cardId, useCardRequests } from '../navigation/index.ts'
import { useUnready } from '../worktrees/index.ts'
import { AddCardMenu } from './add-card-menu.tsx'
import { BoardCommands } from './board-commands.tsx'
import { BoardContext, CardBody, CardButtons, CardTab } from './card-frame.tsx'
import { CARD_KINDS } from './kinds.ts'
import { addCard, cardOf, matchCards, restoreLayout } from './layout.ts'

const THEME: DockviewTheme = { name: 'spinney', className: 'spinney-board', gap: 8, dndPanelOverlay: 'group' }
const COMPONENTS = { card: CardBody }

function EmptyBoard(): ReactNode {
  return (
    <Empty
      icon={LayoutDashboard}
      title="This board is empty"
      hint="Add an agent, a terminal or any other card."
    >
      <AddCardMenu worktreeId={use(BoardContext)!.worktree.id} />
    </Empty>
  )
}

/** Agent and terminal cards follow the host's lists, so that what the CLI starts appears at once. */
function useHostCards(board: DockviewApi | undefined, worktree: Worktree): void {
  const terminals = useHost('terminals.list', { worktreeId: worktree.id }).data
  const agents = useAgents(worktree)
  const request = useCardRequests((requests) => requests[worktree.id])
  const needsPreparationCard = useUnready(worktree) !== undefined && agents?.length === 0

  useEffect(() => {
    if (board && needsPreparationCard) addCard(board, { kind: 'agent' })
  }, [board, needsPreparationCard])

  useEffect(() => {
    if (!board) return
    if (agents)
      matchCards(
        board,
        'agent',
        agents.map(({ id }) => id),
      )
    if (terminals)
      matchCards(
        board,
        'shell',
        terminals.filter(({ kind }) => kind === 'shell').map(({ id }) => id),
      )
    if (!request) return
    // A request for an agent or a shell may come before the list that has it.
    const waitsForList = request.subject && (request.kind === 'agent' || request.kind === 'shell')
    const panel = waitsForList ? board.getPanel(cardId(request)) : addCard(board, request)
    if (!panel) return
    useCardRequests.setState({ [worktree.id]: undefined })
    if (board.hasMaximizedGroup() && !panel.api.isMaximized()) board.exitMaximizedGroup()
    panel.api.setActive()
  }, [board, agents, terminals, request, worktree.id])
}

interface BoardProps {
  worktree: Worktree
  shown: boolean
  /** Says whether it holds a card that must stay mounted. */
  onKeepAlive: (worktree: Worktree, keep: boolean) => void
}

export function Board({ worktree, shown, onKeepAlive }: BoardProps): ReactNode {
  const [board, setBoard] = useState<DockviewApi>()
  const context = useMemo(() => ({ worktree, shown }), [worktree, shown])
  useHostCards(board, worktree)

  useEffect(() => {
    if (!board) return
    const save = (): void => {
      saveView(boardKey(worktree.id), JSON.stringify(board.toJSON()))
      onKeepAlive(
        worktree,
        board.panels.some((panel) => CARD_KINDS[cardOf(panel).kind]?.keepAlive),
      )
    }
    const subscription = board.onDidLayoutChange(save)
    save()
    return () => subscription.dispose()
  }, [board, worktree, onKeepAlive])

  return (
    <BoardContext value={context}>
      <DockviewReact
        theme={THEME}
        components={COMPONENTS}
        defaultTabComponent={CardTab}
        rightHeaderActionsComponent={CardButtons}
        watermarkComponent={EmptyBoard}
        disableFloatingGroups
        disableTabsOverflowList
        onReady={({ api }) => {
          restoreLayout(api, readView(boardKey(worktree.id)))
          setBoard(api)
        }}
      />
      {shown && <BoardCommands board={board} worktree={worktree} />}
    </BoardContext>
  )
}
