import type { Agent } from '../../../shared/methods/agents.ts'
import type { Worktrees } from '../../checkouts/worktrees/index.ts'
import type { Agents } from '../../running/agents/index.ts'
import type { Holder, StoredTask, Tasks } from './tasks.ts'

type Deps = { tasks: Tasks; agents: Agents; worktrees: Worktrees }

export function holderFor({ worktrees }: Pick<Deps, 'worktrees'>, { id, label, worktreeId }: Agent): Holder {
  return { kind: 'agent', id, label: `${label} in ${worktrees.get(worktreeId).title}` }
}

/** One that has crashed, sleeps or was lost in a restart may be resumed, and its work is half done. */
const hasLeft = ({ state, exitCode, asleep }: Agent): boolean =>
  state === 'exited' && exitCode === 0 && !asleep

/** Gives an agent the tasks that another held, as far as nobody has finished or taken them since. */
export function moveClaims(deps: Deps, held: StoredTask[], to: Agent): void {
  for (const { projectId, id, holder } of held) {
    const task = deps.tasks.find(projectId, id)
    if (task && !task.done && (task.holder?.id ?? holder?.id) === holder?.id)
      deps.tasks.update(task, { holder: hasLeft(to) ? null : holderFor(deps, to), worktreeId: to.worktreeId })
  }
}

/** An agent's claims end when it exits cleanly, or its card is closed. Call it once the agents are recovered. */
export function followClaims(deps: Deps): void {
  const { tasks, agents, worktrees } = deps
  function review(id: string): void {
    const agent = agents.find(id)
    if (!agent || !worktrees.exists(agent.worktreeId)) return tasks.release({ kind: 'agent', id })
    for (const task of tasks.heldBy({ kind: 'worktree', id: agent.worktreeId }))
      tasks.update(task, { holder: holderFor(deps, agent) })
    if (hasLeft(agent)) tasks.release({ kind: 'agent', id })
  }
  agents.changed.on(({ id }) => review(id))
  worktrees.forgotten.on(({ id }) => tasks.release({ kind: 'worktree', id }))
  for (const id of tasks.holders('agent')) review(id)
  for (const id of tasks.holders('worktree'))
    if (!worktrees.exists(id)) tasks.release({ kind: 'worktree', id })
}
