import { FolderGit2 } from 'lucide-react'
import type { ReactNode } from 'react'
import { describeMembers } from '../../shared/members.ts'
import type { Project } from '../../shared/methods/projects.ts'
import type { Worktree } from '../../shared/methods/worktrees.ts'
import { UnreadMark, useAgents } from '../features/agents/index.ts'
import { openWorktree } from '../features/navigation/index.ts'
import { chooseProject } from '../features/projects/index.ts'
import { branchLabel, worktreeStatus } from '../features/worktree-actions/index.ts'
import { useTaskSummary, useUnready } from '../features/worktrees/index.ts'
import { projectLabel, useProjects } from '../host/projects.ts'
import { useHost } from '../host/queries.ts'
import { Button } from '../ui/button.tsx'
import { Empty } from '../ui/empty.tsx'
import { FailureNote } from '../ui/failure-note.tsx'
import { StatusIcon, TONES } from '../ui/status.tsx'
import { attempt } from '../ui/toast.ts'
import { ListHeading, ROW, ROWS, TabScreen } from './screen.tsx'

function WorktreeRow({ worktree }: { worktree: Worktree }): ReactNode {
  const agents = useAgents(worktree) ?? []
  const status = worktreeStatus(
    { ...(useUnready(worktree) ?? worktree), managed: worktree.managed || worktree.isMain },
    agents,
    useTaskSummary(worktree),
  )
  return (
    <li>
      <button type="button" className={ROW} onClick={() => openWorktree(worktree)}>
        <span className="flex w-full items-center gap-2">
          <span className="truncate font-semibold">{worktree.isMain ? 'Main checkout' : worktree.title}</span>
          {agents.some(({ unread }) => unread) && <UnreadMark failed={status.tone === 'failed'} />}
        </span>
        <span className="flex w-full items-center gap-1.5 text-xs text-muted">
          <StatusIcon status={status} className="size-3.5" />
          <span className="truncate">
            <span className={TONES[status.tone]}>{status.word}</span> ·{' '}
            {status.detail || branchLabel(worktree)}
            {worktree.members && ` · ${describeMembers(worktree.members)}`}
          </span>
        </span>
      </button>
    </li>
  )
}

function ProjectRows({ project }: { project: Project }): ReactNode {
  const { data = [], error } = useHost('worktrees.list', project.missing ? null : { projectId: project.id })
  return (
    <>
      <ListHeading>{projectLabel(project)}</ListHeading>
      {project.missing && <p className="px-1 pb-3 text-muted">Its folder is missing.</p>}
      <FailureNote className="mb-3" failure={error} />
      <ul aria-label={projectLabel(project)} className={`${ROWS} empty:hidden`}>
        {data
          .toSorted((a, b) => Number(a.isMain) - Number(b.isMain))
          .map((worktree) => (
            <WorktreeRow key={worktree.id} worktree={worktree} />
          ))}
      </ul>
    </>
  )
}

export function NoProject(): ReactNode {
  return (
    <Empty icon={FolderGit2} title="No project yet" hint="Add a repository of the machine that runs Spinney.">
      <Button variant="primary" onClick={() => attempt(chooseProject)}>
        Choose a repository
      </Button>
    </Empty>
  )
}

export default function WorkScreen(): ReactNode {
  const projects = useProjects() ?? []
  return (
    <TabScreen title="Work">
      {projects.length === 0 && <NoProject />}
      {projects.map((project) => (
        <ProjectRows key={project.id} project={project} />
      ))}
      {projects.length > 0 && (
        <Button variant="link" className="mt-0! self-start px-1" onClick={() => attempt(chooseProject)}>
          Add a repository
        </Button>
      )}
    </TabScreen>
  )
}
