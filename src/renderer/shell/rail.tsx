import { Copy, FolderMinus, Plus, Wrench } from 'lucide-react'
import type { ReactNode } from 'react'
import { initialsOf } from '../../shared/initials.ts'
import type { Project } from '../../shared/methods/projects.ts'
import { UnreadMark } from '../features/agents/index.ts'
import { runCommand } from '../features/commands/index.ts'
import { openNewWorktree } from '../features/creation/index.ts'
import { useInbox } from '../features/inbox/index.ts'
import { statusOfLink } from '../features/machines/index.ts'
import { goTo, openPage, usePage, useProject } from '../features/navigation/index.ts'
import { removeProject } from '../features/projects/index.ts'
import { desktop } from '../host/client.ts'
import { useMachine } from '../host/machines.ts'
import { machineOf } from '../host/places.ts'
import { projectLabel, useProjects } from '../host/projects.ts'
import { IconButton } from '../ui/button.tsx'
import { classes } from '../ui/classes.ts'
import { Menu, type MenuItem } from '../ui/menu.tsx'
import { StatusIcon, TONES } from '../ui/status.tsx'
import { PAGES } from './pages.ts'

const RAIL_BUTTON = 'size-8.5! rounded-card! [&>svg]:size-4'

function actionsOf(project: Project): (MenuItem | false)[] {
  const { id: projectId, name, path, missing } = project
  const there = (run: () => unknown) => (): unknown => {
    goTo({ projectId })
    return run()
  }
  return [
    !missing && {
      label: `New worktree in ${name}`,
      icon: Plus,
      run: there(() => openNewWorktree(projectId)),
    },
    !missing && { label: 'Project setup', icon: Wrench, run: there(() => openPage('settings', 'setup')) },
    { label: 'Copy its path', icon: Copy, run: () => desktop.writeClipboard(path) },
    { label: 'Take it off the rail', icon: FolderMinus, run: () => removeProject(project) },
  ]
}

function ProjectButton({
  project,
  initials,
  current,
}: {
  project: Project
  initials: string
  current: boolean
}): ReactNode {
  const { questions, news } = useInbox(({ projectId }) => projectId === project.id)
  const waiting = questions.length
  const machine = useMachine(machineOf({ projectId: project.id }))
  const link = machine && statusOfLink(machine)
  const isAway = machine && machine.state !== 'connected'
  const label = projectLabel(project) + (isAway ? `, ${link?.word.toLowerCase()}` : '')
  const button = (
    <button
      type="button"
      aria-label={waiting > 0 ? `${label}, ${waiting} waiting for you` : label}
      aria-current={current}
      title={project.missing ? `${label} (missing)` : label}
      className={classes(
        'relative size-8.5 shrink-0 rounded-card border bg-raised font-semibold hover:text-text',
        current ? 'border-accent ring-1 ring-accent' : 'border-line text-muted',
        project.missing && 'border-dashed line-through',
        machine && 'mb-3.5',
      )}
      onClick={() => goTo({ projectId: project.id })}
    >
      <span data-text={initials} className="before:content-[attr(data-text)]" />
      {machine && link && (
        <span
          aria-hidden
          className={classes(
            'absolute top-full left-1/2 mt-1 flex max-w-13 -translate-x-1/2 items-center gap-0.5 text-[10px] leading-3 font-normal',
            TONES[link.tone],
          )}
        >
          {isAway && <StatusIcon status={link} className="size-2.5" />}
          <span className="truncate">{machine.name}</span>
        </span>
      )}
      {waiting > 0 && (
        <span className="absolute -top-1.5 -right-1.5 min-w-4 rounded-full bg-attention px-1 text-[10px] leading-4 text-canvas">
          {waiting}
        </span>
      )}
      {waiting === 0 && news.length > 0 && (
        <UnreadMark
          failed={news.some(({ kind }) => kind === 'failed')}
          className="absolute -top-0.5 -right-0.5 ring-2 ring-canvas"
        />
      )}
    </button>
  )
  return <Menu isContextMenu trigger={button} items={actionsOf(project)} />
}

export function Rail(): ReactNode {
  const projects = useProjects() ?? []
  const initials = initialsOf(projects.map(({ name }) => name))
  const current = useProject()
  const page = usePage((state) => state.page)
  return (
    <nav aria-label="Projects" className="flex w-14 shrink-0 flex-col items-center gap-1 pb-2">
      <div className="flex w-full flex-1 flex-col items-center gap-2.5 overflow-y-auto py-2 [scrollbar-width:none]">
        {projects.map((project, index) => (
          <ProjectButton
            key={project.id}
            project={project}
            initials={initials[index] ?? ''}
            current={project.id === current?.id}
          />
        ))}
        <IconButton
          icon={Plus}
          label="Add a repository"
          className={RAIL_BUTTON}
          onClick={() => runCommand('project.add')}
        />
      </div>
      {PAGES.map(({ id, title, icon, Mark }) => (
        <div key={id} className="relative flex">
          <IconButton
            icon={icon}
            label={title}
            aria-pressed={page === id}
            className={RAIL_BUTTON}
            onClick={() => openPage(page === id ? null : id)}
          />
          {Mark && <Mark />}
        </div>
      ))}
    </nav>
  )
}
