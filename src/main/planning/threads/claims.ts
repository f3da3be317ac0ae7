import type { Agent } from '../../../shared/methods/agents.ts'
import type { Worktrees } from '../../checkouts/worktrees/index.ts'
import type { Agents } from '../../running/agents/index.ts'
import type { Holder, Tasks } from './tasks.ts'

type Deps = { tasks: Tasks; agents: Agents; worktrees: Worktrees }

export function holderFor({ worktrees }: Pick<Deps, 'worktrees'>, { id, label, worktreeId }: Agent): Holder {
  return { kind: 'agent', id, label: `${label} in ${worktrees.get(worktreeId).title}` }
}

/** An agent's claims end with its program, unless it only sleeps. Call it once the agents are recovered. */
export function followClaims(deps: Deps): void {
  const { tasks, agents, worktrees } = deps
  function review(id: string): void {
    const agent = agents.find(id)
    if (!agent || !worktrees.exists(agent.worktreeId)) return tasks.release({ kind: 'agent', id })
    for (const task of tasks.heldBy({ kind: 'worktree', id: agent.worktreeId }))
      tasks.update(task, { holder: holderFor(deps, agent) })
    if (agent.state === 'exited' && !agent.asleep) tasks.release({ kind: 'agent', id })
  }
  agents.changed.on(({ id }) => review(id))
  worktrees.forgotten.on(({ id }) => tasks.release({ kind: 'worktree', id }))
  for (const id of tasks.holders('agent')) review(id)
  for (const id of tasks.holders('worktree'))
    if (!worktrees.exists(id)) tasks.release({ kind: 'worktree', id })
}
