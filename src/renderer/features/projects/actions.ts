import { Laptop, Plus, Server } from 'lucide-react'
import { cancelled, hasCode, messageOf } from '../../../shared/errors.ts'
import type { Project } from '../../../shared/methods/projects.ts'
import { listSome } from '../../../shared/text.ts'
import { call, desktop, on } from '../../host/client.ts'
import { noteProject, otherMachines } from '../../host/machines.ts'
import { HERE, machineOf } from '../../host/places.ts'
import { readView, saveView } from '../../host/views.ts'
import { ask } from '../../ui/dialog.tsx'
import { pick } from '../../ui/picker.tsx'
import { toast } from '../../ui/toast.ts'
import { addMachine } from '../machines/index.ts'
import { goTo } from '../navigation/index.ts'
import { pickOrClone } from './folder-dialog.tsx'

/** Undefined if the folder holds fewer than two. */
async function addAsOne(machine: string, path: string): Promise<Project | undefined> {
  const listing = await on(machine)
    .call('folders.list', { path })
    .catch(() => undefined)
  const names = listing?.folders.filter(({ isRepository }) => isRepository).map(({ name }) => name) ?? []
  if (names.length < 2) return undefined
  const body = `It is no repository itself, and holds ${listSome(names, 8)}. Each becomes a project, and a new task starts with them all ticked.`
  if (
    !(await ask(
      `Add these ${names.length} repositories as one?`,
      body,
      { 'Add them': 'primary' },
      'Add them',
    ))
  )
    throw cancelled()
  const { projects } = await on(machine).call('sets.addFolder', { path })
  for (const project of projects) noteProject(machine, project)
  return projects[0]
}

async function addOrRelink(machine: string, path: string): Promise<Project> {
  try {
    return await on(machine).call('projects.add', { path })
  } catch (error) {
    const first = hasCode(error, 'not-a-repository') && (await addAsOne(machine, path))
    if (first) return first
    if (!hasCode(error, 'repository-moved')) throw error
    const choice = await ask(
      'This repository has moved',
      `${messageOf(error)} Relinking brings its worktrees, plans and trash along.`,
      { 'Add as a new project': 'plain', Relink: 'primary' },
    )
    if (!choice) throw cancelled()
    return on(machine).call('projects.relink', { path, asNew: choice !== 'Relink' })
  }
}

function open(machine: string, project: Project): void {
  noteProject(machine, project)
  goTo({ projectId: project.id })
}

export async function addProject(path: string, machine: string = HERE): Promise<void> {
  open(machine, await addOrRelink(machine, path))
}

export async function chooseProjectOn(machine: string): Promise<void> {
  if (machine === HERE && !desktop.inBrowser) {
    const path = await desktop.pickFolder()
    if (path) await addProject(path)
    return
  }
  const project = await pickOrClone(machine, (path) => addOrRelink(machine, path))
  if (project) open(machine, project)
}

export async function addMachineAndProject(): Promise<void> {
  const machine = await addMachine()
  if (machine) await chooseProjectOn(machine)
}

/** With other machines, it first asks on which. */
export async function chooseProject(): Promise<void> {
  const others = otherMachines().map(({ name }) => ({ id: name, label: name, icon: Server }))
  if (others.length === 0) return chooseProjectOn(HERE)
  const own = { id: 'this machine', label: 'This machine', icon: Laptop }
  const another = { id: 'another machine', label: 'Add a machine…', icon: Plus }
  const picked = await pick('Where is the repository?', [own, ...others, another])
  if (picked?.id === another.id) await addMachineAndProject()
  else if (picked) await chooseProjectOn(picked.id === own.id ? HERE : picked.id)
}

export async function removeProject({ id, name, path, missing }: Project): Promise<void> {
  await call('projects.remove', { projectId: id })
  if (readView('project') === id) saveView('project', undefined)
  toast(
    `${name} is off the rail`,
    'No file or branch was changed.',
    missing ? undefined : { label: 'Undo', run: () => addProject(path, machineOf({ projectId: id })) },
  )
}
