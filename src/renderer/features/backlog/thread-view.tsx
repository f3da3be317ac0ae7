import { Play, X } from 'lucide-react'
import type { ReactNode } from 'react'
import type { Thread } from '../../../shared/methods/threads.ts'
import type { Worktree } from '../../../shared/methods/worktrees.ts'
import { call, on } from '../../host/client.ts'
import { machineOf } from '../../host/places.ts'
import { useHost } from '../../host/queries.ts'
import { readView, saveView, useView } from '../../host/views.ts'
import { IconButton } from '../../ui/button.tsx'
import { ask } from '../../ui/dialog.tsx'
import { Section } from '../../ui/field.tsx'
import { LineInput } from '../../ui/line-input.tsx'
import { fromNow } from '../../ui/time.ts'
import { attempt, toast } from '../../ui/toast.ts'
import { VirtualList } from '../../ui/virtual-list.tsx'
import { useCommands } from '../commands/index.ts'
import { PlanEditor } from './plan-editor.tsx'
import { startTask, TaskRow } from './task-row.tsx'

export function matches(query: string, ...texts: string[]): boolean {
  const text = texts.join('\n').toLowerCase()
  return query
    .toLowerCase()
    .split(/\s+/)
    .every((word) => text.includes(word))
}

export async function commitPlan(thread: Thread, checkout: Worktree): Promise<void> {
  const { path } = await call('threads.commit', { worktreeId: checkout.id, threadId: thread.id })
  toast('Plan committed', `${path} on ${checkout.branch ?? checkout.title}`)
}

interface ThreadViewProps {
  thread: Thread
  checkout: Worktree
  /** Only the tasks and notes that hold these words show. */
  query?: string
}

function useLine(key: string): [string, (change: (now: string) => string) => void] {
  return [useView(key)[0], (change) => saveView(key, change(readView(key) ?? '') || undefined)]
}

export function ThreadView({ thread, checkout, query = '' }: ThreadViewProps): ReactNode {
  const { id: threadId, projectId } = thread
  const scope = { worktreeId: checkout.id, threadId }
  const tasks = useHost('tasks.all', { projectId }).data?.filter((task) => task.threadId === threadId) ?? []
  const notes = useHost('notes.all', { projectId }).data?.filter((note) => note.threadId === threadId) ?? []
  const taskLine = useLine(`new-task:${threadId}`)
  const noteLine = useLine(`new-note:${threadId}`)
  useCommands(
    tasks
      .filter(({ free }) => free)
      .map((task) => ({
        id: `task.start.${task.id}`,
        label: `Start task: ${task.title}`,
        icon: Play,
        run: () => startTask(checkout, task),
      })),
  )
  async function removeNote(id: string, text: string): Promise<void> {
    if (await ask('Delete this note?', text, { Delete: 'danger' }))
      await on(machineOf(checkout)).call('notes.remove', { id })
  }
  return (
    <div className="[&>section:first-child]:mt-2">
      <Section title="Plan">
        <PlanEditor key={threadId} thread={thread} worktreeId={checkout.id} />
      </Section>
      <Section title="Tasks">
        <VirtualList
          label="Tasks"
          className="max-h-[60vh]"
          rows={tasks.filter(({ title, detail }) => matches(query, title, detail))}
          keyOf={({ id }) => id}
          rowHeight={48}
        >
          {(task) => <TaskRow task={task} siblings={tasks} checkout={checkout} />}
        </VirtualList>
        <LineInput
          label="Add a task"
          line={taskLine}
          onEnter={(title) => call('tasks.add', { ...scope, title })}
        />
      </Section>
      <Section title="Notes">
        <VirtualList
          label="Notes"
          className="max-h-[60vh]"
          rows={notes.filter(({ text }) => matches(query, text))}
          keyOf={({ id }) => id}
          rowHeight={52}
        >
          {({ id, text, author, createdAt }) => (
            <div className="flex gap-2 border-b border-line py-2">
              <div className="min-w-0 flex-1">
                <p className="whitespace-pre-wrap wrap-anywhere select-text">{text}</p>
                <p className="text-xs text-muted">
                  {author} · {fromNow(createdAt)}
                </p>
              </div>
              <IconButton
                icon={X}
                label="Delete this note"
                onClick={() => attempt(() => removeNote(id, text))}
              />
            </div>
          )}
        </VirtualList>
        <LineInput
          label="Add a note"
          line={noteLine}
          onEnter={(text) => call('notes.add', { ...scope, text })}
        />
      </Section>
    </div>
  )
}
