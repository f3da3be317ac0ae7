import { ChevronDown, ChevronUp, GitPullRequestArrow, List } from 'lucide-react'
import type { ReactNode } from 'react'
import { PathLabel, StatusMark } from '../features/files-card/index.ts'
import { DiffView } from '../features/git-card/index.ts'
import { useHost } from '../host/queries.ts'
import { IconButton } from '../ui/button.tsx'
import { Empty } from '../ui/empty.tsx'
import { FailureNote } from '../ui/failure-note.tsx'
import { LineCounts } from '../ui/status.tsx'
import { VirtualList } from '../ui/virtual-list.tsx'

interface ChangesProps {
  worktreeId: string
  /** The file whose diff is shown. Without one, the list is. */
  path: string | undefined
  onShow: (path: string | undefined) => void
}

/** One file at a time, with the whole width. */
export function Changes({ worktreeId, path, onShow }: ChangesProps): ReactNode {
  const { data: files, error } = useHost('review.changes', { worktreeId, scope: 'all' })
  if (!files)
    return (
      <div className="flex-1">
        <FailureNote className="m-3" failure={error} />
      </div>
    )
  if (files.length === 0) return <Empty icon={GitPullRequestArrow} title="No changes" />
  const index = files.length === 1 ? 0 : files.findIndex((each) => each.path === path)
  const file = files[index]
  if (!file)
    return (
      <VirtualList
        label="Changed files"
        className="min-h-0 flex-1"
        rows={files}
        keyOf={(each) => each.path}
        rowHeight={48}
      >
        {(each) => (
          <button
            type="button"
            className="flex h-12 w-full items-center gap-2.5 border-b border-line px-3.5 active:bg-raised"
            onClick={() => onShow(each.path)}
          >
            <StatusMark status={each.status} />
            <PathLabel path={each.path} />
            {each.binary ? <span className="text-xs text-muted">binary</span> : <LineCounts {...each} />}
          </button>
        )}
      </VirtualList>
    )
  const [previous, next] = [files[index - 1], files[index + 1]]
  return (
    <>
      <div className="flex min-h-11 shrink-0 items-center border-b border-line bg-raised px-1">
        {files.length > 1 && <IconButton icon={List} label="All files" onClick={() => onShow(undefined)} />}
        <p className="min-w-0 flex-1 px-2 py-1 text-xs wrap-anywhere">
          <span className="font-medium">{file.path}</span>
          {files.length > 1 && (
            <span className="text-muted">
              {' '}
              · {index + 1} of {files.length}
            </span>
          )}
        </p>
        {files.length > 1 && (
          <>
            <IconButton
              icon={ChevronUp}
              label="Previous file"
              disabled={!previous}
              onClick={() => onShow(previous?.path)}
            />
            <IconButton
              icon={ChevronDown}
              label="Next file"
              disabled={!next}
              onClick={() => onShow(next?.path)}
            />
          </>
        )}
      </div>
      <div className="flex min-h-0 flex-1 flex-col">
        <DiffView key={file.path} worktreeId={worktreeId} scope="all" file={file} />
      </div>
    </>
  )
}
