import type { Handlers } from '../../shared/method.ts'
import type { agentMethods } from '../../shared/methods/agents.ts'
import type { Worktrees } from '../worktrees/worktrees.ts'
import type { Agents } from './agents.ts'
import type { Programs } from './programs.ts'

export function agentHandlers({
  agents,
  programs,
  worktrees,
}: {
  agents: Agents
  programs: Programs
  worktrees: Worktrees
}): Handlers<typeof agentMethods> {
  return {
    'agents.programs': () => programs.list(),
    'agents.register': ({ name, command }) => programs.register(name, command),
    'agents.unregister': ({ name }) => programs.unregister(name),
    'agents.list': (place) => agents.list(place),
    'agents.start': ({ worktreeId, ...launch }) => agents.start(worktrees.get(worktreeId), launch),
    'agents.send': (message, { signal }) => agents.send(message, signal),
    'agents.resume': ({ agentId }) => agents.resume(agentId),
    'agents.close': ({ agentId }) => agents.close(agentId),
  }
}
