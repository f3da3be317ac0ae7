import { FolderX, Server, ServerOff } from 'lucide-react'
import type { ReactNode } from 'react'
import type { Project } from '../../../shared/methods/projects.ts'
import { useMachine } from '../../host/machines.ts'
import { machineOf } from '../../host/places.ts'
import { useHost } from '../../host/queries.ts'
import { Button } from '../../ui/button.tsx'
import { Empty } from '../../ui/empty.tsx'
import { FailureNote } from '../../ui/failure-note.tsx'
import { attempt } from '../../ui/toast.ts'
import { chooseProjectOn, removeProject } from './actions.ts'

/** Stands in for the board of a project whose checkouts cannot be listed. */
export function ProjectTrouble({ project }: { project: Project }): ReactNode {
  const { error, refetch } = useHost('worktrees.list', project.missing ? null : { projectId: project.id })
  const name = machineOf({ projectId: project.id })
  const machine = useMachine(name)
  if (machine && machine.state !== 'connected')
    return (
      <div className="h-full rounded-card border border-line bg-card">
        <Empty
          icon={machine.failure ? ServerOff : Server}
          title={machine.failure ? `${project.name} is on ${name}` : `Connecting to ${name}`}
          hint={machine.failure ? 'It opens as soon as that machine answers.' : machine.step}
        />
      </div>
    )
  if (!project.missing)
    return <FailureNote failure={error} actions={[{ label: 'Try again', run: refetch }]} />
  return (
    <Empty icon={FolderX} title={`${project.name} is missing`} hint={`${project.path} was moved or deleted.`}>
      <Button onClick={() => attempt(() => chooseProjectOn(name))}>Find it in its new place</Button>
      <Button onClick={() => attempt(() => removeProject(project))}>Take it off the rail</Button>
    </Empty>
  )
}
