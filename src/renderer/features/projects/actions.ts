import { cancelled, hasCode, messageOf } from '../../../shared/errors.ts'
import type { Project } from '../../../shared/methods/projects.ts'
import { call, desktop } from '../../host/client.ts'
import { ask } from '../../ui/dialog.tsx'
import { toast } from '../../ui/toast.ts'
import { goTo } from '../navigation/index.ts'

async function addOrRelink(path: string): Promise<Project> {
  try {
    return await call('projects.add', { path })
  } catch (error) {
    if (!hasCode(error, 'repository-moved')) throw error
    const choice = await ask(
      'This repository has moved',
      `${messageOf(error)} Relinking brings its worktrees, plans and trash along.`,
      { 'Add as a new project': 'plain', Relink: 'primary' },
    )
    if (!choice) throw cancelled()
    return call('projects.relink', { path, asNew: choice !== 'Relink' })
  }
}

export async function addProject(path: string): Promise<void> {
  goTo({ projectId: (await addOrRelink(path)).id })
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
