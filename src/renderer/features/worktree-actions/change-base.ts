import { GitBranch } from 'lucide-react'
import type { Worktree } from '../../../shared/methods/worktrees.ts'
import { call } from '../../host/client.ts'
import { pick } from '../../ui/picker.tsx'
import { toast } from '../../ui/toast.ts'

export async function changeBase({ id: worktreeId, projectId, branch, base }: Worktree): Promise<void> {
  const { branches } = await call('projects.branches', { projectId })
  const picked = await pick(
    `Move ${branch} from ${base} onto`,
    branches
      .filter(({ name }) => name !== branch && name !== base)
      .map(({ name, local }) => ({
        id: name,
        label: name,
        icon: GitBranch,
        note: local ? undefined : 'On the remote',
      })),
  )
  if (!picked) return
  const { warnings } = await call('stacks.changeBase', { worktreeId, base: picked.id })
  toast(`${branch} now builds on ${picked.id}`, ['Only its own commits went along.', ...warnings].join(' '))
}
