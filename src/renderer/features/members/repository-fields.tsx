import { ArrowUp, Check, FolderPlus, Layers, Save, X } from 'lucide-react'
import { useState, type ReactNode } from 'react'
import type { RepositorySet } from '../../../shared/methods/bundles.ts'
import type { Project } from '../../../shared/methods/projects.ts'
import { on } from '../../host/client.ts'
import { machineOf } from '../../host/places.ts'
import { useProjects } from '../../host/projects.ts'
import { useHostOn } from '../../host/queries.ts'
import { askText } from '../../ui/ask-text.tsx'
import { Button, IconButton } from '../../ui/button.tsx'
import { Menu } from '../../ui/menu.tsx'
import { Checkbox } from '../../ui/toggles.tsx'
import { projectsBeside } from './actions.ts'

/** The repositories of a new task, its own included, in the order in which they land. */
export type ChosenRepositories = RepositorySet['members']

export const onlyIn = (projectId: string): ChosenRepositories => [{ projectId, readOnly: false }]

/** The saved sets that have this project, without those of their projects that are gone. */
export function useSetsOf(projectId: string): RepositorySet[] | undefined {
  const { data, isError } = useHostOn(machineOf({ projectId }), 'sets.list', {})
  const usable = [projectId, ...projectsBeside(projectId).map(({ id }) => id)]
  return (isError ? [] : data)
    ?.map((set) => ({
      ...set,
      // The project that a task starts in is never read-only.
      members: set.members
        .filter((member) => usable.includes(member.projectId))
        .map((member) => (member.projectId === projectId ? { projectId, readOnly: false } : member)),
    }))
    .filter(({ members }) => members.length > 1 && members.some((member) => member.projectId === projectId))
}

interface FieldsProps {
  projectId: string
  value: ChosenRepositories
  onChange: (value: ChosenRepositories) => void
}

function Row({
  project,
  isOwn,
  value,
  onChange,
}: Omit<FieldsProps, 'projectId'> & { project: Project; isOwn: boolean }): ReactNode {
  const index = value.findIndex(({ projectId }) => projectId === project.id)
  const chosen = value[index]
  const tick = (on: boolean): void =>
    onChange(on ? [...value, ...onlyIn(project.id)] : value.toSpliced(index, 1))
  return (
    <li className="flex h-7 items-center gap-3 phone:h-11">
      {isOwn ? (
        <span className="flex shrink-0 items-center gap-2">
          <Check className="text-accent" />
          {project.name}
        </span>
      ) : (
        <Checkbox label={project.name} checked={chosen !== undefined} onChange={tick} />
      )}
      <span title={project.path} className="min-w-0 flex-1 truncate text-xs text-muted">
        {project.path}
      </span>
      {chosen && !isOwn && (
        <span role="group" aria-label={project.name} className="flex text-xs text-muted">
          <Checkbox
            label="Read-only"
            checked={chosen.readOnly}
            onChange={(readOnly) => onChange(value.with(index, { ...chosen, readOnly }))}
          />
        </span>
      )}
      {chosen && value.length > 1 && (
        <IconButton
          icon={ArrowUp}
          label={`Land ${project.name} earlier`}
          disabled={index === 0}
          onClick={() => onChange(value.toSpliced(index, 1).toSpliced(index - 1, 0, chosen))}
        />
      )}
    </li>
  )
}

/** Nothing while the machine has one project, and one link until it is asked for. */
export function RepositoryFields({ projectId, value, onChange }: FieldsProps): ReactNode {
  const [isOpen, setOpen] = useState(false)
  const own = useProjects()?.find(({ id }) => id === projectId)
  const sets = useSetsOf(projectId) ?? []
  const others = projectsBeside(projectId)
  if (!own || others.length === 0) return null
  if (!isOpen && value.length === 1)
    return (
      <Button variant="link" icon={FolderPlus} className="self-start" onClick={() => setOpen(true)}>
        More repositories
      </Button>
    )

  const host = on(machineOf({ projectId }))
  const all = [own, ...others]
  const nameOf = (id: string): string => all.find((project) => project.id === id)?.name ?? ''
  const names = value.map((member) => nameOf(member.projectId))
  const saved = sets.find(({ members }) => JSON.stringify(members) === JSON.stringify(value))
  function change(next: ChosenRepositories): void {
    setOpen(true)
    onChange(next)
  }
  const save = (): Promise<void> =>
    askText({
      title: 'Save these repositories as a set',
      label: 'Name',
      action: 'Save',
      value: names.join(' + '),
      isSuggestion: true,
      save: (name) => host.call('sets.save', { name, members: value }),
    })
  const setActions = [
    ...sets.map(({ name, members }) => ({ label: name, icon: Layers, run: () => change(members) })),
    value.length > 1 && !saved && { label: 'Save as a set…', icon: Save, run: save },
    saved !== undefined && {
      label: `Forget the set ${saved.name}`,
      icon: X,
      run: () => host.call('sets.remove', { name: saved.name }),
    },
  ]

  return (
    <section aria-label="Repositories" className="shrink-0 rounded-lg border border-line px-3 py-1.5">
      <div className="flex h-7 items-center justify-between gap-3 text-xs text-muted">
        <span className="truncate">
          {value.length > 1
            ? `One task. It lands in this order: ${names.join(', ')}`
            : 'Tick the other repositories of this task'}
        </span>
        {setActions.some(Boolean) && (
          <Menu
            items={setActions}
            trigger={
              <Button variant="link" icon={Layers}>
                {saved?.name ?? 'Sets'}
              </Button>
            }
          />
        )}
      </div>
      {/* In a fixed order, so that no row moves under the pointer. */}
      <ul className="max-h-36 overflow-y-auto">
        {all.map((project) => (
          <Row key={project.id} project={project} isOwn={project === own} value={value} onChange={change} />
        ))}
      </ul>
    </section>
  )
}
