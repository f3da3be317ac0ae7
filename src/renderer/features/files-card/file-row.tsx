import { ChevronDown, ChevronRight, Ellipsis, File } from 'lucide-react'
import { useEffect, useRef, type KeyboardEvent, type ReactNode } from 'react'
import type { FileEntry } from '../../../shared/methods/files.ts'
import { IconButton } from '../../ui/button.tsx'
import { classes } from '../../ui/classes.ts'
import { Menu } from '../../ui/menu.tsx'
import { attempt } from '../../ui/toast.ts'
import { creatingActions, entryActions, renameEntry } from './file-actions.ts'
import { splitPath, StatusMark } from './file-labels.tsx'
import { useFocusRequest } from './focus-request.ts'
import { changeOpenFolders, foldersAbove } from './open-folders.ts'

interface FileRowProps {
  worktreeId: string
  entry: FileEntry
  isExpanded: boolean
  isCurrent: boolean
  onOpen: () => void
  onDelete: () => Promise<void>
}

export function FileRow({
  worktreeId,
  entry,
  isExpanded,
  isCurrent,
  onOpen,
  onDelete,
}: FileRowProps): ReactNode {
  const { name, path, isFolder, ignored, status } = entry
  const button = useRef<HTMLButtonElement>(null)
  const menuButton = useRef<HTMLButtonElement>(null)
  const wantsFocus = useFocusRequest(({ row }) => row?.worktreeId === worktreeId && row.path === path)
  useEffect(() => {
    if (!wantsFocus) return
    button.current?.focus()
    useFocusRequest.setState({ row: undefined })
  }, [wantsFocus])

  function expand(wanted: boolean): void {
    changeOpenFolders(worktreeId, (open) => (wanted ? [...open, path] : open.filter((each) => each !== path)))
  }
  function onKeyDown({ key, metaKey, repeat }: KeyboardEvent): void {
    const deletes = key === 'Delete' || (metaKey && key === 'Backspace')
    if (isFolder && (key === 'ArrowRight' || key === 'ArrowLeft')) expand(key === 'ArrowRight')
    else if (key === 'F2') attempt(() => renameEntry({ worktreeId, path }))
    // The next row gets the focus, so a key that is held would go on down the tree.
    else if (deletes && !repeat) attempt(onDelete)
  }

  const Icon = isFolder ? (isExpanded ? ChevronDown : ChevronRight) : File
  return (
    <div className="group relative hover:bg-raised has-[[aria-haspopup][aria-expanded=true]]:bg-raised">
      <button
        ref={button}
        type="button"
        data-row
        title={ignored ? `${path} (ignored)` : path}
        aria-expanded={isFolder ? isExpanded : undefined}
        aria-current={isCurrent}
        className={classes(
          'flex h-6 w-full items-center gap-1.5 pr-2 text-left aria-[current=true]:bg-line/60',
          ignored && 'text-muted',
        )}
        style={{ paddingLeft: 10 + 12 * foldersAbove(path).length }}
        onClick={() => (isFolder ? expand(!isExpanded) : onOpen())}
        onKeyDown={onKeyDown}
        onContextMenu={(event) => {
          event.preventDefault()
          menuButton.current?.click()
        }}
      >
        <Icon className="size-3 text-muted" />
        <span className="flex-1 truncate">{name}</span>
        {status && <StatusMark status={status} />}
      </button>
      <Menu
        trigger={
          <IconButton
            ref={menuButton}
            icon={Ellipsis}
            label={`Actions for ${name}`}
            tabIndex={-1}
            className="absolute top-0 right-0.5 bg-raised opacity-0 group-hover:opacity-100 aria-expanded:opacity-100"
            // When its menu closes, the keys should work on the row again.
            onFocus={({ currentTarget }) => currentTarget.ariaExpanded === 'true' && button.current?.focus()}
          />
        }
        items={[
          ...creatingActions(worktreeId, isFolder ? `${path}/` : splitPath(path).folder),
          ...entryActions({ worktreeId, path }, onDelete),
        ]}
      />
    </div>
  )
}
