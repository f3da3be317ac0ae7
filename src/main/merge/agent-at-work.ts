import type { Worktree } from '../../shared/methods/worktrees.ts'
import type { Agents } from '../agents/agents.ts'

/** While one is, nothing changes the files under it unasked. */
export function isAgentAtWork(agents: Agents, { id }: Worktree): boolean {
  return agents.list({ worktreeId: id }).some(({ state }) => state === 'working' || state === 'starting')
}
