import { memberIds } from '../../../shared/members.ts'
import type { Agent } from '../../../shared/methods/agents.ts'
import type { AgentProgram } from '../../../shared/methods/programs.ts'
import type { Worktree } from '../../../shared/methods/worktrees.ts'
import { machineOf, type Placed } from '../../host/places.ts'
import { useHost, useHostOn } from '../../host/queries.ts'

/** One query serves all the worktrees of a project. */
export function useAgents(worktree: Worktree): Agent[] | undefined {
  const task = memberIds(worktree)
  return useHost('agents.list', { projectId: worktree.projectId }).data?.filter(({ worktreeId }) =>
    task.includes(worktreeId),
  )
}

/** On the machine of that place. The default one comes first. */
export function useInstalledAgents(place: Placed | null): AgentProgram[] | undefined {
  return useHostOn(machineOf(place), 'agents.programs', {})
    .data?.filter(({ installed }) => installed)
    .sort((a, b) => Number(b.isDefault) - Number(a.isDefault))
}

export function useWorktreeOf({ projectId, worktreeId }: Agent): Worktree | undefined {
  return useHost('worktrees.list', { projectId }).data?.find(({ id }) => id === worktreeId)
}
