import { Copy, Pencil, Pin, PinOff, SquareArrowOutUpRight, Trash2 } from 'lucide-react'
import { useState, type ReactNode } from 'react'
import { hasCode, toFailure } from '../../shared/errors.ts'
import type { Worktree } from '../../shared/methods/worktrees.ts'
import { listSome } from '../../shared/text.ts'
import { isAtWork } from '../agents/status.ts'
import { openCard } from '../board/requests.ts'
import { draftPaths } from '../cards/files/drafts.ts'
import type { Command } from '../commands/registry.ts'
import { call, desktop } from '../host/client.ts'
import { useViews } from '../host/views.ts'
import { withApproval } from '../setup/approval.tsx'
import { openWorktree } from '../shell/navigation.ts'
import { Button } from '../ui/button.tsx'
import { ask, Dialog, showDialog } from '../ui/dialog.tsx'
import { FailureNote } from '../ui/failure-note.tsx'
import type { MenuItem } from '../ui/menu.tsx'
import { toast } from '../ui/toast.tsx'
import { useWork } from '../ui/use-work.ts'

export function openInEditor(worktreeId: string, path: string = ''): Promise<void> {
  return call('files.openInEditor', { worktreeId, path })
}

function RenameDialog({ worktree, close }: { worktree: Worktree; close: () => void }): ReactNode {
  const [title, setTitle] = useState(worktree.title)
  const work = useWork()
  return (
    <Dialog
      title="Rename worktree"
      onSubmit={() =>
        work.start(() => call('worktrees.update', { worktreeId: worktree.id, title }).then(close))
      }
      actions={
        <Button type="submit" variant="primary" disabled={!title.trim()}>
          Rename
        </Button>
      }
    >
      <input
        aria-label="Title"
        className="input"
        maxLength={200}
        autoFocus
        value={title}
        onFocus={(event) => event.target.select()}
        onChange={(event) => setTitle(event.target.value)}
      />
      <p className="text-xs text-muted">The branch and the folder keep their names.</p>
      <FailureNote failure={work.failure} />
    </Dialog>
  )
}

export async function deleteWorktree(worktree: Worktree): Promise<void> {
  const { id: worktreeId, title } = worktree
  const drafts = draftPaths(useViews.getState(), worktreeId)
  const working = (await call('agents.list', { worktreeId })).filter(isAtWork)
  const losses = [
    drafts.length > 0 && `Your edits to ${listSome(drafts)} are not saved, and would be lost.`,
    working.length > 0 && `${listSome(working.map(({ label }) => label))} is still at work there.`,
  ].filter(Boolean)
  if (losses.length > 0 && !(await ask(`Delete “${title}”?`, losses.join('\n'), { Delete: 'danger' }))) return
  try {
    const { branchDeleted } = await withApproval(worktree.projectId, () =>
      call('cleanup.remove', { worktreeId }),
    )
    toast(
      `Deleted “${title}”`,
      worktree.branch
        ? `The branch ${worktree.branch} ${branchDeleted ? 'went too' : 'is kept'}.`
        : undefined,
    )
  } catch (error) {
    if (!hasCode(error, 'unsaved-work')) throw error
    const { message, hint } = toFailure(error)
    if (await ask(`“${title}” was not deleted`, `${message}\n\n${hint}`, { 'Show the changes': 'primary' })) {
      openWorktree(worktree)
      openCard(worktreeId, { kind: 'git' })
    }
  }
}

/** What can be done to a worktree, for its row's menu and for the palette. */
export function worktreeActions(worktree: Worktree): ((Command & MenuItem) | false)[] {
  const { id: worktreeId, pinned, missing, isMain } = worktree
  return [
    !isMain && {
      id: 'worktree.rename',
      label: 'Rename worktree',
      icon: Pencil,
      run: () => showDialog((close) => <RenameDialog worktree={worktree} close={close} />),
    },
    !isMain && {
      id: 'worktree.pin',
      label: pinned ? 'Unpin worktree' : 'Pin worktree',
      icon: pinned ? PinOff : Pin,
      run: () => call('worktrees.update', { worktreeId, pinned: !pinned }),
    },
    !missing && {
      id: 'worktree.edit',
      label: 'Open in your editor',
      icon: SquareArrowOutUpRight,
      run: () => openInEditor(worktreeId),
    },
    {
      id: 'worktree.copyPath',
      label: 'Copy its path',
      icon: Copy,
      run: () => desktop.writeClipboard(worktree.path),
    },
    !isMain && {
      id: 'worktree.delete',
      label: 'Delete worktree',
      icon: Trash2,
      danger: true,
      run: () => deleteWorktree(worktree),
    },
  ]
}
