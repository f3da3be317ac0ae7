import { Bot, Ellipsis, GitCommitHorizontal, ListTodo, Plus } from 'lucide-react'
import type { ReactNode } from 'react'
import type { Worktree } from '../../../shared/methods/worktrees.ts'
import { call } from '../../host/client.ts'
import { fetchHost, useHost } from '../../host/queries.ts'
import { IconButton } from '../../ui/button.tsx'
import { FailureNote } from '../../ui/failure-note.tsx'
import { Section } from '../../ui/field.tsx'
import { Markdown } from '../../ui/markdown.tsx'
import { Menu } from '../../ui/menu.tsx'
import { pick } from '../../ui/picker.tsx'
import { Select } from '../../ui/select.tsx'
import { attempt } from '../../ui/toast.ts'
import { handOver, useInstalledAgents } from '../agents/index.ts'
import { commitPlan, ThreadView } from '../backlog/index.ts'
import { useCommands } from '../commands/index.ts'
import { projectsBeside } from '../members/index.ts'
import type { CardBodyProps, CardKind } from '../navigation/index.ts'

async function joinElsewhere({ id: worktreeId, projectId }: Worktree): Promise<void> {
  const lists = projectsBeside(projectId).map(async ({ id, name }) =>
    (await fetchHost('threads.list', { projectId: id }))
      .filter((thread) => thread.projectId === id && thread.id !== id)
      .map((thread) => ({ id: thread.id, label: thread.title, detail: name, icon: ListTodo })),
  )
  const picked = await pick(
    'Join a thread, with its plan and its granted keys',
    (await Promise.all(lists)).flat(),
  )
  if (picked) await call('threads.join', { worktreeId, threadId: picked.id })
}

function Body({ worktree }: CardBodyProps): ReactNode {
  const { id: worktreeId, projectId, title } = worktree
  const { data: threads = [], error } = useHost('threads.list', { projectId })
  const programs = useInstalledAgents({ projectId }) ?? []
  const thread = threads.find(({ worktreeIds }) => worktreeIds.includes(worktreeId)) ?? threads[0]
  const general = threads.find(({ id }) => id === projectId)
  const actions = [
    projectsBeside(projectId).length > 0 && {
      id: 'plan.join',
      label: 'Join another project’s thread…',
      icon: ListTodo,
      run: () => joinElsewhere(worktree),
    },
    thread?.id === projectId && {
      id: 'plan.own',
      label: 'Give this checkout its own thread',
      icon: Plus,
      run: () => call('threads.create', { projectId, title, worktreeId }),
    },
    !!thread && {
      id: 'plan.commit',
      label: 'Commit the plan as Markdown',
      icon: GitCommitHorizontal,
      run: () => commitPlan(thread, worktree),
    },
    ...programs.map(({ name, label }) => ({
      id: `plan.continue.${name}`,
      label: `Continue with ${label}…`,
      icon: Bot,
      run: () => handOver({ worktreeId }, { to: name, opensCard: true }),
    })),
  ]
  useCommands(actions)
  if (!thread) return <FailureNote className="m-3" failure={error} />
  return (
    <>
      <div className="flex shrink-0 items-center justify-between gap-2 border-b border-line px-3 py-2">
        <Select
          label="Thread"
          icon={ListTodo}
          value={thread.id}
          options={threads.map((each) => ({ value: each.id, label: each.title }))}
          onChange={(threadId) => attempt(() => call('threads.join', { worktreeId, threadId }))}
        />
        <Menu trigger={<IconButton icon={Ellipsis} label="Plan actions" />} items={actions} />
      </div>
      <div className="min-h-0 flex-1 overflow-y-auto px-3 pb-3">
        <ThreadView thread={thread} checkout={worktree} />
        {general && general !== thread && general.plan.trim() && (
          <Section title={`Also applies: the plan “${general.title}”`}>
            <Markdown text={general.plan} />
          </Section>
        )}
      </div>
    </>
  )
}

export const planCard: CardKind = {
  title: 'Plan',
  icon: ListTodo,
  Body,
  listed: true,
  placement: { stackWith: ['git', 'files'], direction: 'right' },
}
