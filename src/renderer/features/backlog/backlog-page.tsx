import { Ellipsis, GitCommitHorizontal, ListTodo, Pencil, Plus, Trash2, Workflow } from 'lucide-react'
import { useState, type ReactNode } from 'react'
import type { Thread } from '../../../shared/methods/threads.ts'
import type { Worktree } from '../../../shared/methods/worktrees.ts'
import { count } from '../../../shared/text.ts'
import { call } from '../../host/client.ts'
import { useHost } from '../../host/queries.ts'
import { askText } from '../../ui/ask-text.tsx'
import { Button, IconButton } from '../../ui/button.tsx'
import { ask } from '../../ui/dialog.tsx'
import { PageBody } from '../../ui/field.tsx'
import { Menu } from '../../ui/menu.tsx'
import { SideList } from '../../ui/side-list.tsx'
import { useCommands } from '../commands/index.ts'
import { openPage, useCheckout, usePage } from '../navigation/index.ts'
import { commitPlan, matches, ThreadView } from './thread-view.tsx'

function rename({ id: threadId, title: value }: Thread): Promise<void> {
  return askText({
    title: 'Rename the thread',
    label: 'Title',
    action: 'Rename',
    value,
    save: (title) => call('threads.rename', { threadId, title }),
  })
}

async function remove({ id: threadId, title }: Thread): Promise<void> {
  const loss = 'Its plan, tasks, notes and granted keys go with it. Its worktrees stay.'
  if (await ask(`Delete “${title}”?`, loss, { Delete: 'danger' })) await call('threads.remove', { threadId })
}

function Backlog({ checkout }: { checkout: Worktree }): ReactNode {
  const { projectId } = checkout
  const threads = useHost('threads.list', { projectId }).data ?? []
  const tasks = useHost('tasks.all', { projectId }).data ?? []
  const notes = useHost('notes.all', { projectId }).data ?? []
  const groups = useHost('groups.list', { projectId }).data
  const wanted = usePage(({ part }) => part)
  const [query, setQuery] = useState('')
  const found = threads.filter(
    ({ id, title, plan }) =>
      matches(query, title, plan) ||
      tasks.some((task) => task.threadId === id && matches(query, task.title, task.detail)) ||
      notes.some((note) => note.threadId === id && matches(query, note.text)),
  )
  const thread = found.find(({ id }) => id === wanted) ?? found[0]
  const group = groups?.find(({ threadId }) => threadId === thread?.id)
  const left = (id: string): number =>
    tasks.filter(({ threadId, state }) => threadId === id && state !== 'done').length
  const create = (): Promise<void> =>
    askText({
      title: 'New thread',
      label: 'Title',
      action: 'Create',
      hint: 'One piece of work, with its own plan, tasks, notes, worktrees and keys.',
      save: async (title) => openPage('backlog', (await call('threads.create', { projectId, title })).id),
    })
  const actions = thread
    ? [
        {
          id: 'thread.commit',
          label: `Commit the plan to ${checkout.branch ?? checkout.title}`,
          icon: GitCommitHorizontal,
          run: () => commitPlan(thread, checkout),
        },
        { id: 'thread.rename', label: 'Rename the thread', icon: Pencil, run: () => rename(thread) },
        thread.id !== projectId && {
          id: 'thread.remove',
          label: 'Delete the thread',
          icon: Trash2,
          danger: true,
          run: () => remove(thread),
        },
      ]
    : []
  useCommands([{ id: 'thread.new', label: 'New thread', icon: Plus, run: create }, ...actions])

  return (
    <div className="flex h-full gap-2">
      <SideList
        label="Threads"
        items={found.map(({ id, title }) => ({ id, title, icon: <ListTodo />, note: left(id) || '' }))}
        current={thread?.id}
        onSelect={(id) => openPage('backlog', id)}
      >
        <div className="mb-1 flex items-center gap-1">
          <input
            type="search"
            aria-label="Search the backlog"
            placeholder="Search"
            className="input flex-1"
            value={query}
            onChange={({ target }) => setQuery(target.value)}
          />
          <IconButton icon={Plus} label="New thread" onClick={() => void create()} />
        </div>
      </SideList>
      {thread ? (
        <PageBody
          title={thread.title}
          summary={
            thread.id === projectId
              ? 'Tasks and notes for the whole project.'
              : `${count(left(thread.id), 'task')} left · ${count(thread.worktreeIds.length, 'worktree')}`
          }
          actions={
            <>
              {group && (
                <Button icon={Workflow} onClick={() => openPage('groups', group.id)}>
                  Its group
                </Button>
              )}
              <Menu trigger={<IconButton icon={Ellipsis} label="Thread actions" />} items={actions} />
            </>
          }
        >
          <ThreadView thread={thread} checkout={checkout} query={matches(query, thread.title) ? '' : query} />
        </PageBody>
      ) : (
        <PageBody title="Backlog" summary={query && 'No plan, task or note holds those words.'} />
      )}
    </div>
  )
}

export function BacklogPage(): ReactNode {
  const checkout = useCheckout()
  return checkout ? (
    <Backlog key={checkout.projectId} checkout={checkout} />
  ) : (
    <PageBody title="Backlog" summary="Add a repository first; each has its own backlog." />
  )
}
