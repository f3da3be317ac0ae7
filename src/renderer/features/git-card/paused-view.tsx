import { CircleCheck, CirclePause, Equal, TriangleAlert } from 'lucide-react'
import { useState, type ReactNode } from 'react'
import { describeConflict, isOpen } from '../../../shared/conflict-kinds.ts'
import type { Conflict, Paused } from '../../../shared/methods/paused.ts'
import { count } from '../../../shared/text.ts'
import { useHost } from '../../host/queries.ts'
import { Button } from '../../ui/button.tsx'
import { classes } from '../../ui/classes.ts'
import { Empty } from '../../ui/empty.tsx'
import { FailureNote } from '../../ui/failure-note.tsx'
import { VirtualList } from '../../ui/virtual-list.tsx'
import { runCommand } from '../commands/index.ts'
import { PathLabel, StatusMark } from '../files-card/index.ts'
import { ConflictActions } from './conflict-actions.tsx'
import { ConflictSides } from './conflict-sides.tsx'
import { DiffView } from './diff-view.tsx'
import { PrimaryAction } from './primary-action.tsx'
import type { Finish } from './use-finish.ts'

type Row = Conflict | Paused['others'][number]

function describeOperation({ operation, mine, theirs, step }: Paused): string {
  const subject = step ? `“${step.subject}”` : 'commits'
  if (operation === 'merge') return `Merging ${theirs} into ${mine}`
  if (operation === 'revert') return `Reverting ${subject} on ${mine}`
  if (operation === 'cherry-pick') return `Applying ${subject} to ${mine}`
  const progress = step?.number && step.total ? ` · ${step.number} of ${step.total}, ${subject}` : ''
  return `Rebasing ${mine} onto ${theirs}${progress}`
}

function RowMark({ row }: { row: Row }): ReactNode {
  if (!('kind' in row)) return <StatusMark status={row.status} />
  return isOpen(row) ? (
    <TriangleAlert role="img" aria-label="open" className="size-3 text-attention" />
  ) : (
    <CircleCheck className="size-3 text-accent" />
  )
}

function noteOn(row: Row, paused: Paused): string {
  if ('kind' in row) return isOpen(row) ? describeConflict(row, paused) : 'resolved'
  return row.included ? 'no conflict' : 'stays uncommitted'
}

/** A file as going on would commit it. */
function Outcome({ worktreeId, paths }: { worktreeId: string; paths: string[] }): ReactNode {
  const files = useHost('review.changes', { worktreeId, scope: 'all' }).data
  const file = files?.find(({ path }) => paths.includes(path))
  if (file) return <DiffView key={file.path} worktreeId={worktreeId} scope="all" file={file} />
  return files && <Empty icon={Equal} title="The branch does not change this file" />
}

interface PausedProps {
  worktreeId: string
  paused: Paused
  finish: Finish
}

function Files({ worktreeId, paused, finish }: PausedProps): ReactNode {
  const rows: Row[] = [...paused.conflicts, ...paused.others]
  // Chosen once, so that settling a conflict puts no other under the pointer.
  const [selected, select] = useState(paused.conflicts.find(isOpen)?.path)
  const current = rows.find(({ path }) => path === selected) ?? rows[0]
  if (!current)
    return <Empty icon={CircleCheck} title="Nothing to resolve" hint={`Continue the ${paused.operation}.`} />
  const conflict = 'kind' in current ? current : null
  return (
    <div className="flex min-h-48 flex-1 flex-col">
      <VirtualList
        label="Conflicts and other files"
        className="max-h-[36%] shrink-0 border-b border-line"
        rows={rows}
        keyOf={({ path }) => path}
        rowHeight={26}
        current={current.path}
        onArrow={({ path }) => select(path)}
      >
        {(row) => (
          <button
            type="button"
            data-row
            aria-current={row === current}
            className={classes(
              'flex h-6.5 w-full items-center gap-2 px-3 hover:bg-raised',
              row === current && 'bg-raised',
            )}
            onClick={() => select(row.path)}
          >
            <RowMark row={row} />
            <PathLabel path={row.path} />
            <span title={noteOn(row, paused)} className="max-w-[65%] truncate text-xs text-muted">
              {noteOn(row, paused)}
            </span>
          </button>
        )}
      </VirtualList>
      {conflict && <ConflictActions key={conflict.path} {...{ worktreeId, paused, conflict, finish }} />}
      {conflict && isOpen(conflict) ? (
        <ConflictSides {...{ worktreeId, paused, conflict }} />
      ) : (
        <Outcome worktreeId={worktreeId} paths={conflict?.paths ?? [current.path]} />
      )}
    </div>
  )
}

/** Takes the place of the changes while a merge, rebase, cherry-pick or revert is paused. */
export function PausedView({ worktreeId, paused, finish }: PausedProps): ReactNode {
  const open = paused.conflicts.filter(isOpen).length
  const doing = describeOperation(paused)
  return (
    <>
      <div className="flex shrink-0 flex-col gap-2 border-b border-line px-3 py-2">
        <div className="flex gap-2">
          <CirclePause className="mt-0.5 text-attention" />
          <div className="min-w-0 flex-1">
            <p className="font-semibold">
              The {paused.operation} is paused · {open > 0 ? count(open, 'open conflict') : 'nothing is open'}
            </p>
            <p title={doing} className="truncate text-xs text-muted">
              {doing}
            </p>
          </div>
        </div>
        <div className="flex flex-wrap justify-between gap-2">
          <Button disabled={finish.work.busy} onClick={() => runCommand('git.abort')}>
            Abort
          </Button>
          <PrimaryAction finish={finish} />
        </div>
      </div>
      <FailureNote
        className="m-3"
        failure={finish.work.failure}
        actions={finish.remedies}
        onDismiss={finish.work.dismiss}
      />
      <Files key={doing} {...{ worktreeId, paused, finish }} />
    </>
  )
}
