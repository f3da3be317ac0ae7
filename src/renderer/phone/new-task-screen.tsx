import { FolderGit2 } from 'lucide-react'
import { useEffect, useState, type ReactNode } from 'react'
import type { Failure } from '../../shared/failure.ts'
import type { AgentChoice } from '../../shared/methods/programs.ts'
import type { Project } from '../../shared/methods/projects.ts'
import { AgentOptions, MaybeSent, useInstalledAgents, whileSending } from '../features/agents/index.ts'
import { withApproval } from '../features/approval/index.ts'
import { createWorktree, ProposedSetup, useProposedSetup } from '../features/creation/index.ts'
import { useProject } from '../features/navigation/index.ts'
import { call } from '../host/client.ts'
import { projectLabel, useProjects } from '../host/projects.ts'
import { invalidate } from '../host/queries.ts'
import { readView, saveView, useView } from '../host/views.ts'
import { Button } from '../ui/button.tsx'
import { FailureNote } from '../ui/failure-note.tsx'
import { Select } from '../ui/select.tsx'
import { toast } from '../ui/toast.ts'
import { useLeft } from '../ui/use-left.ts'
import { useWork } from '../ui/use-work.ts'
import { AttachButton } from './attach-button.tsx'
import { FOOT_BAR, Screen } from './screen.tsx'
import { NoProject } from './work-screen.tsx'

/** One text for all projects, since the project is chosen beside it. */
const TASK_KEY = 'task'

function giveBack(task: string, { message }: Failure): void {
  saveView(TASK_KEY, [readView(TASK_KEY), task].filter(Boolean).join('\n\n'))
  toast('The worktree was not created', `${message} Your task is kept.`, undefined, true)
}

function TaskForm({ project: { id: projectId } }: { project: Project }): ReactNode {
  const projects = useProjects()?.filter(({ missing }) => !missing) ?? []
  const [task, setTask] = useView(TASK_KEY)
  const [declined, setDeclined] = useView(`proposal-declined:${projectId}`)
  const [choice, setChoice] = useState<AgentChoice>({})
  const agents = useInstalledAgents({ projectId })
  const { proposal, isPending } = useProposedSetup(projectId)
  const work = useWork()
  const left = useLeft()
  // Files and programs can change without the host's knowing.
  useEffect(() => ['setup', 'agents'].forEach((topic) => invalidate(topic, { projectId })), [projectId])

  async function start(): Promise<void> {
    if (proposal && !declined) await call('setup.save', { projectId, draft: proposal.draft, where: 'local' })
    const input = {
      projectId,
      ...choice,
      agent: choice.agent ?? agents?.[0]?.name ?? 'none',
      task: task.trim(),
    }
    await withApproval(projectId, () =>
      whileSending(TASK_KEY, () => createWorktree(input, left, (failure) => giveBack(task, failure))),
    )
    setTask('')
  }
  return (
    <>
      <div className="flex min-h-0 flex-1 flex-col gap-3 overflow-y-auto p-3">
        <textarea
          autoFocus
          aria-label="Task"
          placeholder="Describe the task."
          className="input field-sizing-content min-h-36! shrink-0 resize-none py-2.5"
          value={task}
          onChange={({ target }) => setTask(target.value)}
        />
        <div className="flex flex-wrap gap-2 *:grow">
          <Select
            label="Project"
            icon={FolderGit2}
            value={projectId}
            options={projects.map((each) => ({ value: each.id, label: projectLabel(each) }))}
            onChange={(id) => saveView('project', id)}
          />
          <AgentOptions place={{ projectId }} value={choice} onChange={setChoice} />
        </div>
        {agents?.length === 0 && (
          <p className="text-xs text-muted">
            No agent is installed on that machine, so this only makes the worktree.
          </p>
        )}
        {proposal && (
          <ProposedSetup
            proposal={proposal}
            accepted={!declined}
            onAccept={(accepted) => setDeclined(accepted ? '' : 'yes')}
          />
        )}
      </div>
      <FailureNote className="mx-3 mb-3" failure={work.failure} />
      <MaybeSent textKey={TASK_KEY} className="px-3 pb-2" />
      <div className={FOOT_BAR}>
        <AttachButton place={{ projectId }} textKey={TASK_KEY} work={work} />
        {/* Starting approves the proposed setup, so that has to be on screen first. */}
        <Button
          variant="primary"
          className="flex-1"
          busy={work.busy}
          disabled={!task.trim() || !agents || isPending}
          onClick={() => work.start(start)}
        >
          Start in a new worktree
        </Button>
      </div>
    </>
  )
}

export default function NewTaskScreen(): ReactNode {
  const project = useProject()
  return (
    <Screen title="New task" parent="work">
      {project ? <TaskForm key={project.id} project={project} /> : <NoProject />}
    </Screen>
  )
}
