import {
  Ellipsis,
  FileQuestion,
  FileX,
  GitCompareArrows,
  Link,
  SquareArrowOutUpRight,
  Undo2,
  X,
  type LucideIcon,
} from 'lucide-react'
import { lazy, Suspense, type ReactNode } from 'react'
import { Button, IconButton } from '../../ui/button.tsx'
import { classes } from '../../ui/classes.ts'
import { FailureNote } from '../../ui/failure-note.tsx'
import { Menu } from '../../ui/menu.tsx'
import { useCommands } from '../commands/index.ts'
import { openInEditor } from '../worktree-actions/index.ts'
import { dropEdits } from './edits.ts'
import { entryActions } from './file-actions.ts'
import { PathLabel, splitPath } from './file-labels.tsx'
import { FilePreview } from './file-preview.tsx'
import { useFocusRequest } from './focus-request.ts'
import { useOpenFile } from './use-open-file.ts'

const TextView = lazy(async () => ({ default: (await import('./text-view.tsx')).TextView }))

const SMALL_BUTTON = 'h-6! px-2! text-xs'

interface NoteProps {
  icon: LucideIcon
  needsUser?: boolean
  action?: ReactNode
  children: string
}

function Note({ icon: Icon, needsUser, action, children }: NoteProps): ReactNode {
  return (
    <div className="flex shrink-0 items-center gap-2 border-b border-line bg-raised py-1.5 pr-1.5 pl-3 text-xs">
      <Icon className={classes('mt-px self-start', needsUser ? 'text-attention' : 'text-muted')} />
      <p role="status" className="min-w-0 flex-1">
        {children}
      </p>
      {action}
    </div>
  )
}

export function FileView({
  worktreeId,
  path,
  onClose,
}: {
  worktreeId: string
  path: string
  onClose: () => void
}): ReactNode {
  const place = { worktreeId, path }
  const open = useOpenFile(worktreeId, path)
  const { file, text, overlapping, hasDraft, isDeleted, isSaving } = open
  const notText = !isDeleted && file && file.content.kind !== 'text' ? file.content : undefined
  const actions = isDeleted ? [] : entryActions(place)
  useCommands(
    actions.map((action) => ({
      ...action,
      id: `file.${action.label}`,
      label: `${action.label} the open file`,
      detail: splitPath(path).name,
    })),
  )
  function settle(): void {
    open.settle()
    useFocusRequest.setState({ file: place })
  }

  return (
    <div className="flex min-w-0 flex-1 flex-col" data-side-by-side={overlapping !== undefined}>
      <div className="flex h-9 shrink-0 items-center gap-1 border-b border-line pr-1.5 pl-3">
        <PathLabel path={path} />
        {hasDraft && (
          <IconButton
            icon={Undo2}
            label="Drop my edits"
            disabled={isSaving}
            onClick={() => dropEdits(place)}
          />
        )}
        {open.canSave && (
          <Button variant="primary" className={SMALL_BUTTON} busy={isSaving} onClick={open.save}>
            Save
          </Button>
        )}
        <Menu
          trigger={<IconButton icon={Ellipsis} label="Actions for the open file" disabled={isDeleted} />}
          items={[
            {
              label: 'Open in your editor',
              icon: SquareArrowOutUpRight,
              run: () => openInEditor(worktreeId, path),
            },
            ...actions,
          ]}
        />
        <IconButton icon={X} label="Close file" onClick={onClose} />
      </div>
      {file?.linkedToMain && !isDeleted && (
        <Note icon={Link}>This is the main checkout’s file, linked here. Saving changes it there.</Note>
      )}
      {isDeleted && (
        <Note icon={FileX} needsUser={hasDraft}>
          {text === undefined
            ? 'This file has been deleted or moved.'
            : 'This file has been deleted or moved. Saving makes it anew.'}
        </Note>
      )}
      {notText && hasDraft && (
        <Note icon={FileQuestion} needsUser>
          The file on disk is now binary or too large to show, so your edits cannot be saved over it.
        </Note>
      )}
      {overlapping !== undefined && (
        <Note
          icon={GitCompareArrows}
          needsUser
          action={
            <Button variant="primary" className={SMALL_BUTTON} onClick={settle}>
              Continue with yours
            </Button>
          }
        >
          The file changed on disk where you were editing. Bring over what you want to keep.
        </Note>
      )}
      <FailureNote className="m-2" failure={open.failure} />
      {text === undefined ? (
        notText && <FilePreview content={notText} label={path} />
      ) : (
        <Suspense>
          <TextView
            {...place}
            text={text}
            overlapping={overlapping}
            onChange={open.edit}
            onSave={open.save}
          />
        </Suspense>
      )}
    </div>
  )
}
