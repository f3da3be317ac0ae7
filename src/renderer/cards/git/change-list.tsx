import { FilePen } from 'lucide-react'
import type { ReactNode } from 'react'
import type { ChangedFile } from '../../../shared/methods/review.ts'
import { call } from '../../host/client.ts'
import { IconButton } from '../../ui/button.tsx'
import { classes } from '../../ui/classes.ts'
import { LineCounts } from '../../ui/status.tsx'
import { attempt } from '../../ui/toast.tsx'
import { Checkbox } from '../../ui/toggles.tsx'
import { VirtualList } from '../../ui/virtual-list.tsx'
import { PathLabel, StatusMark } from '../files/file-labels.tsx'
import { openFile } from '../files/open-file.tsx'

export function setStaged(worktreeId: string, files: ChangedFile[], staged: boolean): Promise<void> {
  // A rename is unstaged as both of its paths.
  const paths = files.flatMap(({ path, oldPath }) => (oldPath && !staged ? [oldPath, path] : [path]))
  return call(staged ? 'review.stage' : 'review.unstage', { worktreeId, paths })
}

interface ChangeListProps {
  worktreeId: string
  files: ChangedFile[]
  current: string
  onSelect: (path: string) => void
}

export function ChangeList({ worktreeId, files, current, onSelect }: ChangeListProps): ReactNode {
  const anyUncommitted = files.some(({ staged }) => staged)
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
      {(file) => (
        <div
          className={classes(
            'group flex h-6.5 items-center gap-2 pr-1 pl-3 hover:bg-raised',
            file.path === current && 'bg-raised',
          )}
        >
          {file.staged ? (
            <Checkbox
              hideLabel
              label={`Stage ${file.path}`}
              checked={file.staged === 'yes'}
              mixed={file.staged === 'partly'}
              onChange={(staged) => attempt(() => setStaged(worktreeId, [file], staged))}
            />
          ) : (
            anyUncommitted && <span className="w-3.5 shrink-0" />
          )}
          <button
            type="button"
            data-row
            aria-current={file.path === current}
            className="flex h-full min-w-0 flex-1 items-center gap-2"
            onClick={() => onSelect(file.path)}
          >
            <StatusMark status={file.status} />
            <PathLabel path={file.path} />
            {file.oldPath && (
              <span className="max-w-[35%] truncate text-xs text-muted">from {file.oldPath}</span>
            )}
            {file.binary ? <span className="text-xs text-muted">binary</span> : <LineCounts {...file} />}
          </button>
          <IconButton
            icon={FilePen}
            label={`Edit ${file.path}`}
            disabled={file.status === 'deleted'}
            className={classes(
              'group-focus-within:opacity-100 group-hover:opacity-100',
              file.path !== current && 'opacity-0',
            )}
            onClick={() => openFile(worktreeId, file.path)}
          />
        </div>
      )}
    </VirtualList>
  )
}
