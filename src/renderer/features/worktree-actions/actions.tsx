import {
  Copy,
  GitBranch,
  Pencil,
  Pin,
  PinOff,
  PlaneLanding,
  RotateCw,
  SquareArrowOutUpRight,
  Trash2,
} from 'lucide-react'
import { useState, type ReactNode } from 'react'
import { memberName } from '../../../shared/members.ts'
import type { Worktree } from '../../../shared/methods/worktrees.ts'
import { count } from '../../../shared/text.ts'
import { call, desktop } from '../../host/client.ts'
import { Button } from '../../ui/button.tsx'
import { Dialog, showDialog } from '../../ui/dialog.tsx'
import { FailureNote } from '../../ui/failure-note.tsx'
import type { MenuItem } from '../../ui/menu.tsx'
import { toast } from '../../ui/toast.ts'
import { useWork } from '../../ui/use-work.ts'
import { withApproval } from '../approval/index.ts'
import { deleteWorktree } from '../cleanup/index.ts'
import type { Command } from '../commands/index.ts'
import { queueLanding } from '../landing/index.ts'
import { addRepositoryAction } from '../members/index.ts'
import { changeBase } from './change-base.ts'

export async function openInEditor(worktreeId: string, path: string = ''): Promise<void> {
  await call('files.openInEditor', { worktreeId, path })
  if (desktop.inBrowser) toast('The editor has opened on the machine that serves Spinney')
}

/** Once it has begun, a failure shows on the worktree and is announced by the host. */
async function rerunSetup({ id: worktreeId, projectId }: Worktree): Promise<void> {
  let hasBegun = false
  const onItem = (): void => {
    hasBegun = true
  }
  await withApproval(projectId, () => call('creation.rerun', { worktreeId }, { onItem })).catch(
    (error: unknown) => {
      if (!hasBegun) throw error
    },
  )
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
    !isMain &&
      !missing && {
        id: 'worktree.land',
        label: 'Add to the landing queue',
        icon: PlaneLanding,
        run: () => queueLanding(worktree.projectId, [worktreeId]),
      },
    !isMain &&
      !missing &&
      worktree.branch !== null &&
      worktree.branch !== worktree.base && {
        id: 'worktree.base',
        label: worktree.members ? `Change the base of ${memberName(worktree)}…` : 'Change its base…',
        icon: GitBranch,
        run: () => changeBase(worktree),
      },
    !isMain &&
      !missing &&
      worktree.preparation.state !== 'preparing' && {
        id: 'worktree.rerun',
        label: worktree.members ? `Run the setup of ${memberName(worktree)} again` : 'Run the setup again',
        icon: RotateCw,
        run: () => rerunSetup(worktree),
      },
    addRepositoryAction(worktree),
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
      run: () => desktop.writeClipboard(worktree.folder ?? worktree.path),
    },
    !isMain && {
      id: 'worktree.delete',
      keywords: 'remove trash archive discard',
      label: worktree.members
        ? `Delete its ${count(worktree.members.length, 'worktree')}`
        : 'Delete worktree',
      icon: Trash2,
      danger: true,
      run: () => deleteWorktree(worktree),
    },
  ]
}
