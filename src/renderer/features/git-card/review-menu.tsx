import { CheckCheck, Columns2, Ellipsis, Redo2, Rows2, Undo2 } from 'lucide-react'
import type { ReactNode } from 'react'
import type { Scope } from '../../../shared/methods/review.ts'
import type { Worktree } from '../../../shared/methods/worktrees.ts'
import { count } from '../../../shared/text.ts'
import { call } from '../../host/client.ts'
import { useHost } from '../../host/queries.ts'
import { useView } from '../../host/views.ts'
import { Button, IconButton } from '../../ui/button.tsx'
import { Menu } from '../../ui/menu.tsx'
import { attempt } from '../../ui/toast.ts'
import { sendToAgent, useSending } from '../agents/index.ts'
import { useCommands, type Command } from '../commands/index.ts'
import { useWaitingComments } from '../worktrees/index.ts'
import { discardFiles, setViewed } from './review-actions.ts'
import { openRedoDialog, openUndoDialog } from './undo-turn-dialog.tsx'

export function ReviewMenu({
  worktreeId,
  scope,
  more,
}: {
  worktreeId: string
  scope: Scope
  more: Command[]
}): ReactNode {
  const [style, setStyle] = useView('diff-style')
  const files = useHost('review.changes', { worktreeId, scope }).data ?? []
  const {
    turn = 'none',
    undoneTurns = [],
    discard = null,
  } = useHost('review.undoable', { worktreeId }).data ?? {}
  const uncommitted = files.filter(({ staged }) => staged)
  const split = style === 'split'
  const commands: (Command | false)[] = [
    {
      id: 'review.style',
      label: split ? 'Unified view' : 'Split view',
      icon: split ? Rows2 : Columns2,
      run: () => setStyle(split ? '' : 'split'),
    },
    files.some(({ viewed }) => !viewed) && {
      id: 'review.viewAll',
      label: 'Mark all as viewed',
      icon: CheckCheck,
      run: () => setViewed(worktreeId, scope, files, true),
    },
    ...more,
    (turn === 'done' || turn === 'running') && {
      id: 'review.undoTurn',
      label: 'Undo the last turn…',
      icon: Undo2,
      run: () => openUndoDialog(worktreeId),
    },
    undoneTurns.length > 0 && {
      id: 'review.redoTurn',
      label: 'Redo an undone turn…',
      icon: Redo2,
      run: () => openRedoDialog(worktreeId),
    },
    discard !== null && {
      id: 'review.undoDiscard',
      label: `Undo discarding ${discard.label}`,
      icon: Redo2,
      run: () => call('review.undoDiscard', { worktreeId, id: discard.id }),
    },
    uncommitted.length > 0 && {
      id: 'review.discardAll',
      label: `Discard ${count(uncommitted.length, 'uncommitted file')}`,
      icon: Undo2,
      run: () => discardFiles(worktreeId, uncommitted),
    },
  ]
  useCommands(commands)
  return <Menu trigger={<IconButton icon={Ellipsis} label="Review actions" />} items={commands} />
}

export function SendComments({ worktree }: { worktree: Worktree }): ReactNode {
  const worktreeId = worktree.id
  const waiting = useWaitingComments(worktree)
  const sending = useSending(worktreeId, 'the comments')
  const label = `Send ${count(waiting, 'comment')}`
  const run = (): Promise<void> =>
    sendToAgent(worktreeId, 'the comments', () => call('comments.send', { worktreeId }))
  useCommands([waiting > 0 && { id: 'review.send', label, detail: 'to the agent', run }])
  return (
    waiting > 0 && (
      <Button
        busy={sending}
        title={sending ? 'The agent gets them as soon as it is free' : undefined}
        onClick={() => attempt(run)}
      >
        {label}
      </Button>
    )
  )
}
