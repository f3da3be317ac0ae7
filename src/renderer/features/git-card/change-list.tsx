import { CircleCheck, Eye, FilePen, MessageSquare, Undo2 } from 'lucide-react'
import type { ReactNode } from 'react'
import type { ChangedFile, Scope } from '../../../shared/methods/review.ts'
import { count } from '../../../shared/text.ts'
import { useHost } from '../../host/queries.ts'
import { IconButton } from '../../ui/button.tsx'
import { classes } from '../../ui/classes.ts'
import { LineCounts } from '../../ui/status.tsx'
import { attempt } from '../../ui/toast.ts'
import { Checkbox } from '../../ui/toggles.tsx'
import { VirtualList } from '../../ui/virtual-list.tsx'
import { PathLabel, StatusMark } from '../files-card/index.ts'
import { useDiscussions } from '../forge/index.ts'
import { editFile } from './edit-file.ts'
import { discardFiles, setStaged, setViewed } from './review-actions.ts'

interface ChangeListProps {
  worktreeId: string
  scope: Scope
  files: ChangedFile[]
  current: string
  onSelect: (path: string) => void
}

function CommentMark({ unsent, unresolved }: { unsent: number; unresolved: number }): ReactNode {
  if (unsent + unresolved === 0) return null
  const label = [
    unsent > 0 && count(unsent, 'unsent comment'),
    unresolved > 0 && count(unresolved, 'unresolved comment'),
  ]
    .filter(Boolean)
    .join(', ')
  return (
    <span
      role="img"
      aria-label={label}
      title={label}
      className={classes(
        'flex shrink-0 items-center gap-1 text-xs tabular-nums',
        unresolved > 0 ? 'text-attention' : 'text-muted',
      )}
    >
      <MessageSquare className="size-3" />
      {unsent + unresolved}
    </span>
  )
}

export function ChangeList({ worktreeId, scope, files, current, onSelect }: ChangeListProps): ReactNode {
  const anyUncommitted = files.some(({ staged }) => staged)
  const comments = useHost('comments.list', { worktreeId }).data ?? []
  const unresolved = useDiscussions(worktreeId).filter(({ resolved }) => !resolved)
  return (
    <VirtualList
      label="Changed files"
      className="max-h-[32%] shrink-0 border-b border-line"
      rows={files}
      keyOf={({ path }) => path}
      rowHeight={26}
      current={current}
      onArrow={({ path }) => onSelect(path)}
    >
      {(file) => {
        const onHover = classes(
          'group-focus-within:visible group-hover:visible',
          file.path !== current && 'invisible',
        )
        return (
          <div
            className={classes(
              'group flex h-6.5 items-center pr-1 pl-3 hover:bg-raised',
              file.path === current && 'bg-raised',
            )}
          >
            {anyUncommitted && (
              <span className="flex w-5.5 shrink-0">
                {file.staged && (
                  <Checkbox
                    hideLabel
                    label={`Stage ${file.path}`}
                    checked={file.staged === 'yes'}
                    mixed={file.staged === 'partly'}
                    onChange={(staged) => attempt(() => setStaged(worktreeId, [file], staged))}
                  />
                )}
              </span>
            )}
            <button
              type="button"
              data-row
              aria-current={file.path === current}
              className={classes(
                'mr-1 flex h-full min-w-0 flex-1 items-center gap-2',
                file.viewed && 'text-muted',
              )}
              onClick={() => onSelect(file.path)}
            >
              <StatusMark status={file.status} />
              <PathLabel path={file.path} />
              {file.oldPath && (
                <span className="max-w-[35%] truncate text-xs text-muted">from {file.oldPath}</span>
              )}
              <CommentMark
                unsent={comments.filter(({ path }) => path === file.path).length}
                unresolved={unresolved.filter(({ place }) => place?.path === file.path).length}
              />
              {file.binary ? <span className="text-xs text-muted">binary</span> : <LineCounts {...file} />}
            </button>
            {anyUncommitted && (
              <IconButton
                icon={Undo2}
                label={`Discard ${file.path}`}
                disabled={!file.staged}
                className={onHover}
                onClick={() => attempt(() => discardFiles(worktreeId, [file]))}
              />
            )}
            <IconButton
              icon={FilePen}
              label={`Edit ${file.path}`}
              disabled={file.status === 'deleted'}
              className={onHover}
              onClick={() => attempt(() => editFile(worktreeId, scope, file))}
            />
            <IconButton
              icon={file.viewed ? CircleCheck : Eye}
              label={`Viewed ${file.path}`}
              aria-pressed={file.viewed}
              className={file.viewed ? undefined : onHover}
              onClick={() => attempt(() => setViewed(worktreeId, scope, [file], !file.viewed))}
            />
          </div>
        )
      }}
    </VirtualList>
  )
}
