import { ArrowLeft, FolderGit2, FolderPlus, Lock, LockOpen, Trash2 } from 'lucide-react'
import type { Project } from '../../../shared/methods/projects.ts'
import type { Member, Worktree } from '../../../shared/methods/worktrees.ts'
import { call } from '../../host/client.ts'
import { machineOf } from '../../host/places.ts'
import { knownProjects } from '../../host/projects.ts'
import { ask } from '../../ui/dialog.tsx'
import type { MenuItem } from '../../ui/menu.tsx'
import { pick } from '../../ui/picker.tsx'
import { withApproval } from '../approval/index.ts'
import { deleteWorktree } from '../cleanup/index.ts'
import type { Command } from '../commands/index.ts'

/** The other projects on its machine. */
export function projectsBeside(projectId: string): Project[] {
  const machine = machineOf({ projectId })
  return knownProjects().filter(
    ({ id, missing }) => id !== projectId && !missing && machineOf({ projectId: id }) === machine,
  )
}

function joinable({ projectId, members = [] }: Worktree): Project[] {
  return projectsBeside(projectId).filter(({ id }) => !members.some((member) => member.projectId === id))
}

async function addRepository(worktree: Worktree): Promise<void> {
  const choices = joinable(worktree).map(({ id, name, path }) => ({
    id,
    label: name,
    detail: path,
    icon: FolderGit2,
  }))
  const picked = await pick('Add a repository to this task', choices)
  if (!picked) return
  const moves = worktree.members
    ? ''
    : ' This worktree moves into a folder with it, and its old path stays as a link.'
  const choice = await ask(
    `Add ${picked.label} to “${worktree.title}”?`,
    `It gets a worktree on the branch ${worktree.branch}, and is checked and lands with the rest.${moves}`,
    { 'Add read-only': 'plain', Add: 'primary' },
    'Add',
  )
  if (!choice) return
  const request = { worktreeId: worktree.id, project: picked.id, readOnly: choice !== 'Add' }
  await withApproval(picked.id, () => call('members.add', request))
}

export function addRepositoryAction(worktree: Worktree): (Command & MenuItem) | false {
  const canJoin =
    !worktree.isMain && !worktree.missing && worktree.branch !== null && joinable(worktree).length > 0
  return (
    canJoin && {
      id: 'members.add',
      label: 'Add a repository…',
      icon: FolderPlus,
      run: () => addRepository(worktree),
    }
  )
}

/** What can be done about one member of a task. */
export function memberActions(worktree: Worktree, member: Member): ((Command & MenuItem) | false)[] {
  const { worktreeId, projectId, name, readOnly } = member
  const names = worktree.members?.map((each) => each.name) ?? []
  const index = names.indexOf(name)
  return [
    index > 0 && {
      id: 'members.earlier',
      label: `Land ${name} before ${names[index - 1]}`,
      icon: ArrowLeft,
      run: () =>
        call('members.order', { worktreeId, names: names.toSpliced(index, 1).toSpliced(index - 1, 0, name) }),
    },
    {
      id: 'members.readOnly',
      label: `Make ${name} ${readOnly ? 'writable' : 'read-only'}`,
      icon: readOnly ? LockOpen : Lock,
      run: () => call('members.update', { worktreeId, readOnly: !readOnly }),
    },
    names.length > 1 && {
      id: 'members.remove',
      label: `Delete only the worktree of ${name}`,
      icon: Trash2,
      danger: true,
      run: () => deleteWorktree({ ...worktree, id: worktreeId, projectId }, { only: true }),
    },
  ]
}
