import { useQueries } from '@tanstack/react-query'
import { useEffect, useState, type ReactNode } from 'react'
import type { FileEntry } from '../../../shared/methods/files.ts'
import { hostQuery } from '../../host/queries.ts'
import { FailureNote } from '../../ui/failure-note.tsx'
import { VirtualList } from '../../ui/virtual-list.tsx'
import { deleteEntry } from './file-actions.ts'
import { FileRow } from './file-row.tsx'
import { useFocusRequest } from './focus-request.ts'
import { foldersAbove, reveal, useOpenFolders } from './open-folders.ts'
import { useWatch } from './use-watch.ts'

export function FileTree({
  worktreeId,
  current,
  onOpen,
}: {
  worktreeId: string
  current: string
  onOpen: (path: string) => void
}): ReactNode {
  const expanded = useOpenFolders(worktreeId)
  useEffect(() => reveal(worktreeId, current), [worktreeId, current])
  // The open file is kept in sight until the user works in the tree; after that, new rows must not scroll it back.
  const [leftAt, setLeftAt] = useState<string>()
  const leave = (): void => setLeftAt(current)
  const wanted = useFocusRequest(({ row }) => (row?.worktreeId === worktreeId ? row.path : undefined))
  if (wanted && leftAt !== current) leave()

  const folders = [
    '',
    ...[...expanded].filter((path) => foldersAbove(path).every((above) => expanded.has(above))),
  ]
  useWatch(worktreeId, folders)
  const listings = useQueries({
    queries: folders.map((path) => hostQuery('files.list', { worktreeId, path })),
  })
  const rowsOf = (folder: string): FileEntry[] =>
    (listings[folders.indexOf(folder)]?.data ?? []).flatMap((entry) =>
      entry.isFolder && expanded.has(entry.path) ? [entry, ...rowsOf(entry.path)] : [entry],
    )
  const rows = rowsOf('')

  async function deleteRow(entry: FileEntry): Promise<void> {
    const index = rows.indexOf(entry)
    const next =
      rows.slice(index + 1).find(({ path }) => !path.startsWith(`${entry.path}/`)) ?? rows[index - 1]
    await deleteEntry({ worktreeId, path: entry.path })
    if (next) useFocusRequest.setState({ row: { worktreeId, path: next.path } })
  }

  if (listings[0]?.error) return <FailureNote className="m-2" failure={listings[0].error} />
  return (
    <div className="contents" onWheel={leave} onPointerDown={leave} onKeyDown={leave}>
      <VirtualList
        label="Files"
        className="flex-1"
        rows={rows}
        keyOf={({ path }) => path}
        rowHeight={24}
        current={wanted ?? (leftAt === current ? undefined : current)}
      >
        {(entry) => (
          <FileRow
            worktreeId={worktreeId}
            entry={entry}
            isExpanded={expanded.has(entry.path)}
            isCurrent={entry.path === current}
            onOpen={() => onOpen(entry.path)}
            onDelete={() => deleteRow(entry)}
          />
        )}
      </VirtualList>
    </div>
  )
}
