import { ListFilter, Plus, Rows2, Rows4, Send } from 'lucide-react'
import { useCallback, useState, type ReactNode } from 'react'
import type { Worktree } from '../../../shared/methods/worktrees.ts'
import { inStackOrder } from '../../../shared/stacks.ts'
import { useView } from '../../host/views.ts'
import { Button, IconButton } from '../../ui/button.tsx'
import { leaveFocus } from '../../ui/focus.ts'
import { VirtualList } from '../../ui/virtual-list.tsx'
import { LookDone } from '../cleanup/index.ts'
import { keysFor, runCommand, useCommands } from '../commands/index.ts'
import { useLinkedWorktrees } from '../worktrees/index.ts'
import { OutOfView } from './out-of-view.tsx'
import { useNeeds } from './use-needs.ts'
import { WorktreeRow } from './worktree-row.tsx'

/** More full rows than this do not fit a laptop's screen. */
const MOST_FULL_ROWS = 8

export function Column({ checkout }: { checkout: Worktree }): ReactNode {
  const worktrees = useLinkedWorktrees(checkout.projectId)
  // Null while the filter field is closed.
  const [filter, setFilter] = useState<string | null>(null)
  const [density, setDensity] = useView('column-density')
  const compact = density ? density === 'compact' : worktrees.length > MOST_FULL_ROWS
  const toggleDensity = {
    id: 'column.density',
    label: compact ? 'Show full rows' : 'Show compact rows',
    icon: compact ? Rows2 : Rows4,
    run: () => setDensity(compact ? 'full' : 'compact'),
  }
  const needOf = useNeeds(checkout.projectId)
  const [inView, setInView] = useState({ first: 0, last: Infinity })
  const onInView = useCallback((first: number, last: number) => setInView({ first, last }), [])
  useCommands([
    worktrees.length > 0 && toggleDensity,
    worktrees.length > 0 && {
      id: 'worktree.filter',
      label: 'Filter worktrees',
      icon: ListFilter,
      run: () => setFilter(''),
    },
  ])
  if (worktrees.length === 0) return null

  const depths = new Map(inStackOrder(worktrees).map(({ worktree, depth }) => [worktree.id, depth]))
  const words = (filter ?? '').toLowerCase().split(/\s+/)
  const rows = worktrees.filter(({ title, branch, task }) => {
    const text = `${title} ${branch ?? ''} ${task}`.toLowerCase()
    return words.every((word) => text.includes(word))
  })
  const shown = new Set(rows.slice(inView.first, inView.last + 1))
  const hidden = worktrees.flatMap((worktree) => {
    const status = shown.has(worktree) ? undefined : needOf(worktree)
    return status ? [{ worktree, status }] : []
  })
  return (
    <aside aria-label="Worktrees" className="flex w-60 shrink-0 flex-col gap-1.5 xl:w-72">
      <div className="flex h-8.5 shrink-0 items-center gap-2 pl-1">
        <h2 className="font-semibold">Worktrees</h2>
        <span className="flex-1 text-muted">{worktrees.length}</span>
        {worktrees.length > 1 && (
          <IconButton
            icon={Send}
            label="Message several agents"
            className="-mr-1"
            onClick={() => runCommand('agent.broadcast')}
          />
        )}
        {(worktrees.length > MOST_FULL_ROWS / 2 || compact) && (
          <IconButton
            icon={toggleDensity.icon}
            label={toggleDensity.label}
            className="-mr-1 max-xl:hidden"
            onClick={toggleDensity.run}
          />
        )}
        <IconButton
          icon={ListFilter}
          label="Filter worktrees"
          aria-pressed={filter !== null}
          onClick={() => setFilter(filter === null ? '' : null)}
        />
        <Button
          icon={Plus}
          aria-label="New worktree"
          title={keysFor('worktree.new')}
          onMouseDown={leaveFocus}
          onClick={() => runCommand('worktree.new')}
        >
          New
        </Button>
      </div>
      {filter !== null && (
        <input
          aria-label="Filter"
          placeholder="Title, branch or task"
          autoFocus
          className="input"
          value={filter}
          onChange={(event) => setFilter(event.target.value)}
          onKeyDown={(event) => event.key === 'Escape' && setFilter(null)}
        />
      )}
      {rows.length === 0 && <p className="p-4 text-center text-muted">No worktree matches.</p>}
      <VirtualList
        key={String(compact)}
        label="Worktrees"
        className="flex-1"
        rows={rows}
        keyOf={({ id }) => id}
        rowHeight={compact ? 44 : 86}
        onInView={onInView}
        current={checkout.id}
      >
        {(worktree) => (
          <WorktreeRow
            worktree={worktree}
            depth={depths.get(worktree.id) ?? 0}
            current={worktree.id === checkout.id}
            compact={compact}
          />
        )}
      </VirtualList>
      <OutOfView rows={hidden} />
      <LookDone projectId={checkout.projectId} />
    </aside>
  )
}
