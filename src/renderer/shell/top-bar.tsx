import { FolderMinus, GitBranch, Plus, Search, SquareArrowOutUpRight, Wrench, X } from 'lucide-react'
import type { ReactNode } from 'react'
import { describeMembers } from '../../shared/members.ts'
import type { Project } from '../../shared/methods/projects.ts'
import type { Worktree } from '../../shared/methods/worktrees.ts'
import { AppControls } from '../features/apps/index.ts'
import { AddCardMenu } from '../features/board/index.ts'
import { keysFor, runCommand } from '../features/commands/index.ts'
import { HeavyButton } from '../features/heavy/index.ts'
import { InboxButton } from '../features/inbox/index.ts'
import { MachineBadge } from '../features/machines/index.ts'
import { closeWorktree, openPage, useCheckout, useProject } from '../features/navigation/index.ts'
import { removeProject } from '../features/projects/index.ts'
import { branchLabel, openInEditor } from '../features/worktree-actions/index.ts'
import { useLinkedWorktrees } from '../features/worktrees/index.ts'
import { machineOf } from '../host/places.ts'
import { Button, IconButton } from '../ui/button.tsx'
import { leaveFocus } from '../ui/focus.ts'
import { Menu } from '../ui/menu.tsx'

function Location({ project, checkout }: { project: Project; checkout?: Worktree }): ReactNode {
  return (
    <>
      <Menu
        trigger={
          <button
            type="button"
            title={project.path}
            className="-ml-1 max-w-40 shrink-0 truncate rounded-md px-1 py-0.5 font-semibold hover:bg-line/70"
          >
            {project.name}
          </button>
        }
        items={[
          { label: 'Edit the setup', icon: Wrench, run: () => openPage('settings', 'setup') },
          !!checkout && {
            label: 'Open in your editor',
            icon: SquareArrowOutUpRight,
            run: () => openInEditor(checkout.id),
          },
          { label: 'Take off the rail', icon: FolderMinus, run: () => removeProject(project) },
        ]}
      />
      <MachineBadge machine={machineOf({ projectId: project.id })} />
      {checkout && (
        <>
          <span className="text-muted">/</span>
          <GitBranch className="text-muted" />
          <h1 title={checkout.path} className="truncate font-semibold">
            {branchLabel(checkout)}
          </h1>
          <span className="shrink-[100] truncate text-xs text-muted">
            {checkout.isMain ? 'main checkout' : `from ${checkout.base}`}
            {checkout.members && ` · ${describeMembers(checkout.members)}`}
          </span>
          {!checkout.isMain && (
            <IconButton icon={X} label="Close worktree" onClick={() => closeWorktree(project.id)} />
          )}
        </>
      )}
    </>
  )
}

export function TopBar({ pageTitle }: { pageTitle?: string }): ReactNode {
  const project = useProject()
  const checkout = useCheckout()
  const worktrees = useLinkedWorktrees(checkout?.projectId ?? null)
  return (
    <header className="flex h-11 shrink-0 items-center gap-2">
      <div className="flex min-w-48 flex-1 items-center gap-1.5 pl-1">
        {pageTitle ? (
          <>
            <span className="font-semibold">{pageTitle}</span>
            <IconButton icon={X} label={`Close ${pageTitle}`} onClick={() => openPage(null)} />
          </>
        ) : project ? (
          <Location project={project} checkout={checkout} />
        ) : (
          <span className="font-semibold">Spinney</span>
        )}
      </div>
      <HeavyButton />
      {!pageTitle && checkout && (!checkout.missing || checkout.members) && (
        <>
          <AppControls key={checkout.id} worktree={checkout} />
          <AddCardMenu worktreeId={checkout.id} />
        </>
      )}
      <Button
        title={keysFor('palette.open')}
        className="text-muted"
        icon={Search}
        onMouseDown={leaveFocus}
        onClick={() => runCommand('palette.open')}
      >
        <span className="max-xl:sr-only">Search or run a command</span>
        <kbd className="font-sans text-[11px] max-xl:hidden">{keysFor('palette.open')}</kbd>
      </Button>
      <InboxButton />
      {!pageTitle && checkout && worktrees.length === 0 && (
        <Button
          variant="primary"
          icon={Plus}
          title={keysFor('worktree.new')}
          onMouseDown={leaveFocus}
          onClick={() => runCommand('worktree.new')}
        >
          New worktree
        </Button>
      )}
    </header>
  )
}
