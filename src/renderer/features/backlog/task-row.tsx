import {
  ArrowDown,
  ArrowRightLeft,
  ArrowUp,
  Check,
  Circle,
  CircleCheck,
  CircleDot,
  Clock,
  Ellipsis,
  Pencil,
  Play,
  Trash2,
  Undo2,
} from 'lucide-react'
import type { DragEvent, ReactNode } from 'react'
import type { Input } from '../../../shared/contract.ts'
import type { BacklogTask } from '../../../shared/methods/threads.ts'
import type { Worktree } from '../../../shared/methods/worktrees.ts'
import { firstLine, listSome } from '../../../shared/text.ts'
import { call } from '../../host/client.ts'
import { Button, IconButton } from '../../ui/button.tsx'
import { classes } from '../../ui/classes.ts'
import { ask } from '../../ui/dialog.tsx'
import { Menu } from '../../ui/menu.tsx'
import { StatusBadge, type Status } from '../../ui/status.tsx'
import { attempt } from '../../ui/toast.ts'
import { handOver } from '../agents/index.ts'
import { withApproval } from '../approval/index.ts'
import { goTo, openWorktree } from '../navigation/index.ts'
import { editTask } from './task-dialog.tsx'

const DRAGGED = 'application/x-spinney-task'

function statusOf({ state, free }: BacklogTask): Status {
  if (state === 'done') return { icon: CircleCheck, word: 'Done', tone: 'good' }
  if (state === 'claimed') return { icon: CircleDot, word: 'Claimed', tone: 'working' }
  return free ? { icon: Circle, word: 'Open', tone: 'muted' } : { icon: Clock, word: 'Waits', tone: 'muted' }
}

/** Opens the new worktree's board as soon as there is one. */
export function startTask(
  { id: worktreeId, projectId }: Worktree,
  { id, repositories = [] }: BacklogTask,
): Promise<unknown> {
  let opened = false
  const onItem = (worktree: Worktree): void => {
    if (!opened) openWorktree(worktree)
    opened = true
  }
  return withApproval([projectId, ...repositories.map((each) => each.projectId)], () =>
    call('tasks.start', { worktreeId, id }, { onItem }),
  )
}

interface TaskRowProps {
  task: BacklogTask
  /** Its thread's tasks, in order. */
  siblings: BacklogTask[]
  checkout: Worktree
}

export function TaskRow({ task, siblings, checkout }: TaskRowProps): ReactNode {
  const { id, title, detail, state, free, claimedBy, dependsOn, worktreeId: heldIn } = task
  const worktreeId = checkout.id
  const index = siblings.indexOf(task)
  const update = (changes: Partial<Input<'tasks.update'>>): Promise<unknown> =>
    call('tasks.update', { worktreeId, id, ...changes })
  const idAt = (place: number): string | null => siblings[place]?.id ?? null
  const edit = (): Promise<void> =>
    editTask({ task, worktreeId, others: siblings.filter((other) => other !== task) })
  const awaited = siblings
    .filter((other) => dependsOn.includes(other.id) && other.state !== 'done')
    .map((other) => other.title)
  const notes = [
    claimedBy && `By ${claimedBy}`,
    task.repositories?.length && `With ${listSome(task.repositories.map(({ name }) => name))}`,
    awaited.length > 0 && `After ${listSome(awaited, 2)}`,
    detail !== title && firstLine(detail),
  ]

  function drop({ dataTransfer }: DragEvent): void {
    const from = siblings.findIndex((other) => other.id === dataTransfer.getData(DRAGGED))
    if (from >= 0 && from !== index)
      attempt(() => update({ id: idAt(from) ?? id, before: idAt(from < index ? index + 1 : index) }))
  }
  async function remove(): Promise<void> {
    if (await ask('Delete this task?', title, { Delete: 'danger' }))
      await call('tasks.remove', { worktreeId, id })
  }

  return (
    <div
      draggable
      className="flex min-h-11 items-center gap-2.5 border-b border-line py-1.5"
      onDragStart={({ dataTransfer }) => dataTransfer.setData(DRAGGED, id)}
      onDragOver={(event) => event.dataTransfer.types.includes(DRAGGED) && event.preventDefault()}
      onDrop={drop}
    >
      <span className="flex w-18 shrink-0">
        <StatusBadge status={statusOf(task)} />
      </span>
      <button
        type="button"
        data-row
        title="Edit"
        className="min-w-0 flex-1 text-left"
        onClick={() => attempt(edit)}
      >
        <span className={classes('block truncate', state === 'done' ? 'text-muted' : 'font-medium')}>
          {title}
        </span>
        <span className="block truncate text-xs text-muted">{notes.filter(Boolean).join(' · ')}</span>
      </button>
      {free && (
        <Button
          icon={Play}
          title="Start it in a new worktree"
          onClick={() => attempt(() => startTask(checkout, task))}
        >
          Start
        </Button>
      )}
      {state === 'claimed' && heldIn && heldIn !== worktreeId && (
        <Button variant="link" onClick={() => goTo({ projectId: checkout.projectId, worktreeId: heldIn })}>
          Open
        </Button>
      )}
      <Menu
        trigger={<IconButton icon={Ellipsis} label="Task actions" />}
        items={[
          { label: 'Edit', icon: Pencil, run: edit },
          index > 0 && { label: 'Move up', icon: ArrowUp, run: () => update({ before: idAt(index - 1) }) },
          index < siblings.length - 1 && {
            label: 'Move down',
            icon: ArrowDown,
            run: () => update({ before: idAt(index + 2) }),
          },
          state === 'claimed' &&
            heldIn !== null && {
              label: 'Hand over…',
              icon: ArrowRightLeft,
              run: () =>
                handOver({ worktreeId: heldIn, agentId: task.agentId ?? undefined }, { opensCard: false }),
            },
          state !== 'done' && {
            label: 'Mark as done',
            icon: Check,
            run: () => call('tasks.finish', { worktreeId, id }),
          },
          state !== 'open' && {
            label: state === 'done' ? 'Reopen' : 'Release',
            icon: Undo2,
            run: () => update({ reopen: true }),
          },
          { label: 'Delete', icon: Trash2, danger: true, run: remove },
        ]}
      />
    </div>
  )
}
