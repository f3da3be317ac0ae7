import { Clock } from 'lucide-react'
import type { ReactNode } from 'react'
import type { Agent } from '../../../shared/methods/agents.ts'
import { call } from '../../host/client.ts'
import { useListEverywhere } from '../../host/queries.ts'
import { Button } from '../../ui/button.tsx'
import { classes } from '../../ui/classes.ts'
import { attempt } from '../../ui/toast.ts'
import { openPage } from '../navigation/index.ts'
import { useWorktreeOf } from './use-agents.ts'

export function StartNow({ agent }: { agent: Agent }): ReactNode {
  // One that runs already is queued for a message, and takes typing anyway.
  if (agent.pid !== null) return null
  return (
    <Button variant="link" onClick={() => attempt(() => call('agents.resume', { agentId: agent.id }))}>
      Start now
    </Button>
  )
}

export function ChangeCap(): ReactNode {
  return (
    <Button variant="link" onClick={() => openPage('settings', 'agents')}>
      Change the cap
    </Button>
  )
}

function Queued({ agent }: { agent: Agent }): ReactNode {
  const worktree = useWorktreeOf(agent)
  return (
    <li className="flex h-7 items-center gap-2.5">
      <Clock className="text-muted" />
      <span className="truncate">{worktree?.title}</span>
      <span className="min-w-0 flex-1 truncate text-xs text-muted">Queued · {agent.detail}</span>
      <StartNow agent={agent} />
    </li>
  )
}

/** The tasks that wait for a slot, in every project. */
export function AgentQueue({ className }: { className?: string }): ReactNode {
  const queued = useListEverywhere('agents.list', {})?.filter(({ state }) => state === 'queued') ?? []
  if (queued.length === 0) return null
  return (
    <ul
      aria-label="Queue"
      tabIndex={0}
      className={classes('max-h-32 shrink-0 overflow-y-auto px-4 py-1.5', className)}
    >
      {queued.map((agent) => (
        <Queued key={agent.id} agent={agent} />
      ))}
    </ul>
  )
}
