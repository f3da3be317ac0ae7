import { Info } from 'lucide-react'
import type { ReactNode } from 'react'
import type { Agent } from '../../../shared/methods/agents.ts'
import { call } from '../../host/client.ts'
import { useView } from '../../host/views.ts'
import { Button } from '../../ui/button.tsx'
import { CardFooter } from '../../ui/card-footer.tsx'
import { clockTime } from '../../ui/time.ts'
import type { Work } from '../../ui/use-work.ts'
import { handOver, hasEnded, resume, statusOf } from '../agents/index.ts'

interface Remedy {
  label: string
  run: () => Promise<unknown>
}

/** What gets a stopped agent going again, the likeliest first. */
export function remediesFor(agent: Agent): Remedy[] {
  const { id: agentId, worktreeId, limit, died, state, asleep } = agent
  const carryOn = (): Promise<unknown> => call('agents.carryOn', { agentId })
  const remedies = [
    limit?.resetsAt && {
      label: limit.resumes ? 'Do not resume' : `Resume at ${clockTime(limit.resetsAt)}`,
      run: () => call('agents.resumeAtReset', { agentId, resumes: !limit.resumes }),
    },
    limit && { label: 'Try again now', run: carryOn },
    died && { label: 'Resume its work', run: carryOn },
    hasEnded(agent) && !died && !limit && { label: asleep ? 'Wake' : 'Resume', run: () => resume(agent) },
    (state === 'failed' || limit) && {
      label: 'Hand over…',
      run: () => handOver({ worktreeId, agentId }, { opensCard: true }),
    },
  ]
  return remedies.flatMap((remedy) => remedy || [])
}

/** Under the terminal of an agent that is not at work, and will not be by itself. */
export function StoppedFooter({ agent, work }: { agent: Agent; work: Work }): ReactNode {
  const remedies = remediesFor(agent)
  if (remedies.length === 0 && agent.state !== 'queued') return null
  return (
    <CardFooter status={statusOf(agent)} detail={agent.detail}>
      {remedies.map(({ label, run }) => (
        <Button key={label} variant="link" disabled={work.busy} onClick={() => work.start(run)}>
          {label}
        </Button>
      ))}
    </CardFooter>
  )
}

/** What this version of its program cannot do. Once dismissed, it is not said again for the vendor. */
export function MissingFooter({ agent: { name, missing } }: { agent: Agent }): ReactNode {
  const [read, setRead] = useView(`missing-read:${name}`)
  const text = missing.join(' ')
  if (!text || text === read) return null
  return (
    <CardFooter status={{ icon: Info, tone: 'muted', word: text }}>
      <Button variant="link" onClick={() => setRead(text)}>
        Dismiss
      </Button>
    </CardFooter>
  )
}
