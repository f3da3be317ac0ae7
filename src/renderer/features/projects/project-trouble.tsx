import { FolderX } from 'lucide-react'
import type { ReactNode } from 'react'
import type { Project } from '../../../shared/methods/projects.ts'
import { useHost } from '../../host/queries.ts'
import { Button } from '../../ui/button.tsx'
import { Empty } from '../../ui/empty.tsx'
import { FailureNote } from '../../ui/failure-note.tsx'
import { attempt } from '../../ui/toast.ts'
import { chooseProject, removeProject } from './actions.ts'

/** Stands in for the board of a project whose checkouts cannot be listed. */
export function ProjectTrouble({ project }: { project: Project }): ReactNode {
  const { error, refetch } = useHost('worktrees.list', project.missing ? null : { projectId: project.id })
  if (!project.missing)
    return <FailureNote failure={error} actions={[{ label: 'Try again', run: refetch }]} />
  return (
    <Empty icon={FolderX} title={`${project.name} is missing`} hint={`${project.path} was moved or deleted.`}>
      <Button onClick={() => attempt(chooseProject)}>Find it in its new place</Button>
      <Button onClick={() => attempt(() => removeProject(project))}>Take it off the rail</Button>
    </Empty>
  )
}
