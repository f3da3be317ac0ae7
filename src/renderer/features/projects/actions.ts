import type { Project } from '../../../shared/methods/projects.ts'
import { call, desktop } from '../../host/client.ts'
import { toast } from '../../ui/toast.ts'
import { goTo } from '../navigation/index.ts'

export async function addProject(path: string): Promise<void> {
  goTo({ projectId: (await call('projects.add', { path })).id })
}

export async function chooseProject(): Promise<void> {
  const path = await desktop.pickFolder()
  if (path) await addProject(path)
}

export async function removeProject({ id, name, path, missing }: Project): Promise<void> {
  await call('projects.remove', { projectId: id })
  toast(
    `${name} is off the rail`,
    'No file or branch was changed.',
    missing ? undefined : { label: 'Undo', run: () => addProject(path) },
  )
}
