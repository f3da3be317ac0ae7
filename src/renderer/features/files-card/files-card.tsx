import { Ellipsis, Files, Search, TextSearch } from 'lucide-react'
import type { ReactNode } from 'react'
import { useShallow } from 'zustand/shallow'
import { memberIds } from '../../../shared/members.ts'
import { useView, useViews } from '../../host/views.ts'
import { IconButton } from '../../ui/button.tsx'
import { classes } from '../../ui/classes.ts'
import { Menu } from '../../ui/menu.tsx'
import { Badge } from '../../ui/status.tsx'
import { attempt } from '../../ui/toast.ts'
import { keysFor, runCommand } from '../commands/index.ts'
import { AbsentMember, RepositoryTabs } from '../members/index.ts'
import type { CardKind, CardProps } from '../navigation/index.ts'
import { draftPaths, hasFiles, useShownMember } from '../worktrees/index.ts'
import type { FilePlace } from './edits.ts'
import { checkoutActions } from './file-commands.ts'
import { PathLabel } from './file-labels.tsx'
import { FileTree } from './file-tree.tsx'
import { FileView } from './file-view.tsx'
import { openFileKey } from './open-file.tsx'
import { useFollowRenames } from './renames.ts'
import { searchInFiles } from './search-in-files.tsx'

function useDraftPaths(worktreeId: string): string[] {
  return useViews(useShallow((views) => draftPaths(views, worktreeId)))
}

function UnsavedFile({ onOpen, ...place }: FilePlace & { onOpen: () => void }): ReactNode {
  useFollowRenames(place)
  return (
    <button type="button" className="flex h-6 w-full items-center px-2.5 hover:bg-raised" onClick={onOpen}>
      <PathLabel path={place.path} />
    </button>
  )
}

function MemberFiles({ worktreeId }: { worktreeId: string }): ReactNode {
  const [path, setPath] = useView(openFileKey(worktreeId))
  const unsaved = useDraftPaths(worktreeId).filter((each) => each !== path)
  return (
    <div className="group/files flex min-h-0 flex-1">
      {/* In a narrow card, an open file takes the place of the tree. Two sides need twice the room. */}
      <div
        className={classes(
          'flex min-w-0 flex-col',
          path
            ? 'w-[32%] max-w-64 shrink-0 border-r border-line @max-md:hidden @max-4xl:group-has-data-[side-by-side=true]/files:hidden'
            : 'flex-1',
        )}
      >
        <div className="@container mb-1 flex h-9 shrink-0 items-center border-b border-line pr-0.5">
          <button
            type="button"
            title={keysFor('file.open')}
            className="flex h-full min-w-0 flex-1 items-center gap-2 pl-2.5 text-muted hover:text-text"
            onClick={() => runCommand('file.open')}
          >
            <Search />
            <span className="truncate">
              Open<span className="@max-[156px]:sr-only"> by name</span>
            </span>
          </button>
          <IconButton
            icon={TextSearch}
            label="Search in files"
            className="@min-[156px]:@max-[180px]:hidden"
            onClick={() => attempt(() => searchInFiles(worktreeId))}
          />
          <Menu
            trigger={<IconButton icon={Ellipsis} label="File actions" />}
            items={checkoutActions(worktreeId)}
          />
        </div>
        <FileTree worktreeId={worktreeId} current={path} onOpen={setPath} />
        {unsaved.length > 0 && (
          <div
            role="group"
            aria-label="Not saved"
            className="max-h-32 shrink-0 overflow-y-auto border-t border-line py-1"
          >
            <p className="px-2.5 text-xs text-attention">Not saved</p>
            {unsaved.map((each) => (
              <UnsavedFile key={each} worktreeId={worktreeId} path={each} onOpen={() => setPath(each)} />
            ))}
          </div>
        )}
      </div>
      {path && <FileView key={path} worktreeId={worktreeId} path={path} onClose={() => setPath('')} />}
    </div>
  )
}

function UnsavedCount({ worktreeId }: { worktreeId: string }): ReactNode {
  const unsaved = useDraftPaths(worktreeId).length
  return unsaved > 0 && <Badge tone="attention">{unsaved} unsaved</Badge>
}

function Body({ worktree }: CardProps): ReactNode {
  const { member, shown } = useShownMember(worktree)
  return (
    <>
      <RepositoryTabs worktree={worktree} noteOf={({ id }) => <UnsavedCount worktreeId={id} />} />
      {shown && hasFiles(shown) ? (
        <MemberFiles key={shown.id} worktreeId={shown.id} />
      ) : (
        <AbsentMember worktree={worktree} member={member} />
      )}
    </>
  )
}

function Tab({ worktree }: CardProps): ReactNode {
  const unsaved = useViews((views) => memberIds(worktree).flatMap((id) => draftPaths(views, id)).length)
  return <>Files {unsaved > 0 && <Badge tone="attention">{unsaved} unsaved</Badge>}</>
}

export const filesCard: CardKind = {
  title: 'Files',
  icon: Files,
  Body,
  Tab,
  listed: true,
  needsFiles: true,
  placement: { stackWith: ['git'], direction: 'right' },
}
