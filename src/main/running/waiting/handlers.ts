import type { Handlers } from '../../../shared/method.ts'
import type { Standing, waitingMethods } from '../../../shared/methods/waiting.ts'
import type { Worktrees } from '../../checkouts/worktrees/index.ts'
import { abortable } from '../../platform/system/index.ts'
import type { Agents } from '../agents/index.ts'
import { standingIn } from './standing.ts'

const DELETED: Standing = {
  state: 'no-agent',
  settled: true,
  detail: 'The worktree was deleted',
  agentId: null,
}

export function waitingHandlers({
  agents,
  worktrees,
}: {
  agents: Agents
  worktrees: Worktrees
}): Handlers<typeof waitingMethods> {
  return {
    'agents.wait'({ worktreeId, timeoutSeconds }, { caller, signal }) {
      const waiter = caller.kind === 'agent' ? caller.agentId : null
      function standing(): Standing {
        if (!worktrees.exists(worktreeId)) return DELETED
        const others = agents.list({ worktreeId }).filter(({ id }) => id !== waiter)
        return standingIn(worktrees.get(worktreeId).preparation, others)
      }
      const now = standing()
      if (now.settled || timeoutSeconds === 0) return now

      const over = Promise.withResolvers<Standing>()
      function look(): void {
        const latest = standing()
        if (latest.settled) over.resolve(latest)
      }
      const timer = setTimeout(() => over.resolve(standing()), timeoutSeconds * 1000)
      const stops = [agents.changed.on(look), worktrees.changed.on(look), () => clearTimeout(timer)]
      const result = abortable(over.promise, signal).finally(() => stops.forEach((stop) => stop()))
      return waiter ? agents.slots.lendWhile(waiter, result) : result
    },
  }
}
