import { useQueries } from '@tanstack/react-query'
import { ChevronDown, ChevronRight, File } from 'lucide-react'
import { useEffect, type ReactNode } from 'react'
import type { FileEntry } from '../../../shared/methods/files.ts'
import { hostQuery } from '../../host/queries.ts'
import { boardKey, useView } from '../../host/views.ts'
import { classes } from '../../ui/classes.ts'
import { FailureNote } from '../../ui/failure-note.tsx'
import { useLatest } from '../../ui/use-latest.ts'
import { VirtualList } from '../../ui/virtual-list.tsx'
import { StatusMark } from './file-labels.tsx'

function foldersAbove(path: string): string[] {
  return [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index))
}

export function FileTree({
  worktreeId,
  current,
  onOpen,
}: {
  worktreeId: string
  current: string
  onOpen: (path: string) => void
}): ReactNode {
  const [saved, save] = useView(boardKey(worktreeId, 'folders'))
  const expanded = new Set<string>(JSON.parse(saved || '[]'))
  const setExpanded = (paths: Iterable<string>): void => save(JSON.stringify([...new Set(paths)]))
  const reveal = useLatest((path: string) => setExpanded([...expanded, ...foldersAbove(path)]))
  useEffect(() => reveal.current(current), [current, reveal])

  const folders = [
    '',
    ...[...expanded].filter((path) => foldersAbove(path).every((above) => expanded.has(above))),
  ]
  const listings = useQueries({
    queries: folders.map((path) => hostQuery('files.list', { worktreeId, path })),
  })
  const rowsOf = (folder: string): FileEntry[] =>
    (listings[folders.indexOf(folder)]?.data ?? []).flatMap((entry) =>
      entry.isFolder && expanded.has(entry.path) ? [entry, ...rowsOf(entry.path)] : [entry],
    )
  const setOpen = (path: string, open: boolean): void =>
    setExpanded(open ? [...expanded, path] : [...expanded].filter((each) => each !== path))

  if (listings[0]?.error) return <FailureNote className="m-2" failure={listings[0].error} />
  return (
    <VirtualList
      label="Files"
      className="flex-1"
      rows={rowsOf('')}
      keyOf={({ path }) => path}
      rowHeight={24}
      current={current}
    >
      {({ name, path, isFolder, ignored, status }) => {
        const open = expanded.has(path)
        const Icon = isFolder ? (open ? ChevronDown : ChevronRight) : File
        return (
          <button
            type="button"
            data-row
            title={ignored ? `${path} (ignored)` : path}
            aria-expanded={isFolder ? open : undefined}
            aria-current={path === current}
            className={classes(
              'flex h-6 w-full items-center gap-1.5 pr-2 text-left hover:bg-raised aria-[current=true]:bg-line/60',
              ignored && 'text-muted',
            )}
            style={{ paddingLeft: 10 + 12 * foldersAbove(path).length }}
            onClick={() => (isFolder ? setOpen(path, !open) : onOpen(path))}
            onKeyDown={({ key }) =>
              isFolder && (key === 'ArrowRight' || key === 'ArrowLeft') && setOpen(path, key === 'ArrowRight')
            }
          >
            <Icon className="size-3 text-muted" />
            <span className="flex-1 truncate">{name}</span>
            {status && <StatusMark status={status} />}
          </button>
        )
      }}
    </VirtualList>
  )
}
