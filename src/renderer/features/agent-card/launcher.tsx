import { Bot, History, Play, SquareTerminal } from 'lucide-react'
import { useState, type ReactNode } from 'react'
import type { AgentChoice } from '../../../shared/methods/programs.ts'
import type { Worktree } from '../../../shared/methods/worktrees.ts'
import { call } from '../../host/client.ts'
import { HERE, machineOf } from '../../host/places.ts'
import { useHost, useHostOn } from '../../host/queries.ts'
import { boardKey, useView } from '../../host/views.ts'
import { Button } from '../../ui/button.tsx'
import { Empty } from '../../ui/empty.tsx'
import { FailureNote } from '../../ui/failure-note.tsx'
import { useWork } from '../../ui/use-work.ts'
import { AgentOptions, resume, useInstalledAgents } from '../agents/index.ts'
import { runCommand } from '../commands/index.ts'
import { openPage } from '../navigation/index.ts'
import { TaskInput } from '../task-field/index.ts'

function NoAgentInstalled({ machine }: { machine: string }): ReactNode {
  const { data: programs = [], refetch } = useHostOn(machine, 'agents.programs', {})
  const doubt = programs.find((program) => program.doubt)?.doubt
  return (
    <Empty
      icon={Bot}
      title={`No coding agent ${doubt ? 'was found' : 'is installed'}${machine === HERE ? '' : ` on ${machine}`}`}
      hint={doubt ?? 'Install one in a terminal, or register any command. Everything else works without one.'}
    >
      <dl className="mb-1 w-full rounded-lg border border-line px-3 py-1 text-left text-xs">
        {programs
          .filter(({ install }) => install)
          .slice(0, 3)
          .map(({ name, label, install }) => (
            <div key={name} className="py-1.5">
              <dt className="text-muted">{label}</dt>
              <dd className="font-mono wrap-anywhere select-all">{install}</dd>
            </div>
          ))}
      </dl>
      <Button icon={SquareTerminal} onClick={() => runCommand('card.terminal')}>
        Open a terminal
      </Button>
      <Button onClick={() => void refetch()}>Look again</Button>
      <Button onClick={() => openPage('settings', 'agents')}>Other agents</Button>
    </Empty>
  )
}

/** The Agent card of a checkout that has no agent yet. */
export function Launcher({ worktree }: { worktree: Worktree }): ReactNode {
  const agents = useInstalledAgents(worktree)
  const [task, setTask] = useView(boardKey(worktree.id, 'task'))
  const [choice, setChoice] = useState<AgentChoice>({})
  const closed = useHost('agents.list', { worktreeId: worktree.id, closed: true }).data ?? []
  const work = useWork()
  if (!agents) return null
  if (agents.length === 0) return <NoAgentInstalled machine={machineOf(worktree)} />
  return (
    <Empty
      icon={Bot}
      title="Start an agent here"
      hint={
        worktree.isMain
          ? 'It works in the main checkout. To run tasks side by side, give each a new worktree.'
          : 'It works in this worktree only.'
      }
    >
      <form
        className="flex w-full flex-col gap-2"
        onSubmit={(event) => {
          event.preventDefault()
          work.start(() =>
            call('agents.start', { worktreeId: worktree.id, ...choice, task: task.trim() }).then(() =>
              setTask(''),
            ),
          )
        }}
      >
        <TaskInput projectId={worktree.projectId} worktreeId={worktree.id} value={task} onChange={setTask} />
        <div className="flex flex-wrap items-center gap-2">
          <AgentOptions place={worktree} required value={choice} onChange={setChoice} />
          <Button type="submit" className="ml-auto" icon={Play} busy={work.busy}>
            Start agent
          </Button>
        </div>
        {worktree.task && !task && (
          <Button variant="link" className="self-start" onClick={() => setTask(worktree.task)}>
            Use this worktree’s task
          </Button>
        )}
        {closed
          .slice(-3)
          .reverse()
          .map((agent) => (
            <Button
              key={agent.id}
              variant="link"
              icon={History}
              className="max-w-full self-start"
              onClick={() => work.start(() => resume(agent))}
            >
              <span className="truncate">
                Resume {agent.label}
                {agent.topic && `: ${agent.topic}`}
              </span>
            </Button>
          ))}
        <FailureNote failure={work.failure} />
      </form>
    </Empty>
  )
}
