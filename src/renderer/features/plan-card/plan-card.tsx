import { Bot, Ellipsis, GitCommitHorizontal, ListTodo, Plus } from 'lucide-react'
import type { ReactNode } from 'react'
import { call } from '../../host/client.ts'
import { useHost } from '../../host/queries.ts'
import { IconButton } from '../../ui/button.tsx'
import { FailureNote } from '../../ui/failure-note.tsx'
import { Section } from '../../ui/field.tsx'
import { Markdown } from '../../ui/markdown.tsx'
import { Menu } from '../../ui/menu.tsx'
import { Select } from '../../ui/select.tsx'
import { attempt } from '../../ui/toast.ts'
import { handOver, useInstalledAgents } from '../agents/index.ts'
import { commitPlan, ThreadView } from '../backlog/index.ts'
import { useCommands } from '../commands/index.ts'
import type { CardBodyProps, CardKind } from '../navigation/index.ts'

function Body({ worktree }: CardBodyProps): ReactNode {
  const { id: worktreeId, projectId, title } = worktree
  const { data: threads = [], error } = useHost('threads.list', { projectId })
  const programs = useInstalledAgents({ projectId }) ?? []
  const thread = threads.find(({ worktreeIds }) => worktreeIds.includes(worktreeId)) ?? threads[0]
  const general = threads.find(({ id }) => id === projectId)
  const actions = [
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
