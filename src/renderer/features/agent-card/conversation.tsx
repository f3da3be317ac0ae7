import { Moon, Play } from 'lucide-react'
import type { ReactNode } from 'react'
import type { Agent } from '../../../shared/methods/agents.ts'
import { Button } from '../../ui/button.tsx'
import { CardFooter } from '../../ui/card-footer.tsx'
import { Empty } from '../../ui/empty.tsx'
import { FailureNote } from '../../ui/failure-note.tsx'
import { useWork } from '../../ui/use-work.ts'
import {
  canSleep,
  ChangeCap,
  resume,
  sleep,
  StartNow,
  statusOf,
  useLostAgents,
  useSeen,
} from '../agents/index.ts'
import { useCommands } from '../commands/index.ts'
import { Terminal } from '../terminal/index.ts'

function hintFor({ state, asleep, resumable, detail }: Agent): string {
  if (asleep) return 'It uses no memory. It wakes where it was, also when a message is sent to it.'
  if (state !== 'exited') return detail
  return resumable
    ? 'Its program is no longer running. The conversation can go on where it was.'
    : 'Its program is no longer running.'
}

export function Conversation({ agent, active }: { agent: Agent; active: boolean }): ReactNode {
  const work = useWork()
  const lost = useLostAgents()
  const status = statusOf(agent)
  const ended = agent.pid === null && ['exited', 'failed', 'done'].includes(agent.state)
  const verb = agent.asleep ? 'Wake' : 'Resume'
  const start = (): void => work.start(() => resume(agent))
  useSeen(agent, true)
  useCommands([
    ended && { id: `agent.resume.${agent.id}`, label: `${verb} ${agent.label}`, icon: Play, run: start },
    canSleep(agent) && {
      id: `agent.sleep.${agent.id}`,
      label: `Put ${agent.label} to sleep`,
      icon: Moon,
      run: () => sleep(agent),
    },
  ])
  return (
    <>
      {agent.terminalId ? (
        <Terminal key={agent.terminalId} terminalId={agent.terminalId} active={active} />
      ) : (
        <Empty icon={status.icon} title={status.word} hint={hintFor(agent)}>
          {ended && (
            <Button variant="primary" icon={Play} busy={work.busy} onClick={start}>
              {verb}
            </Button>
          )}
          {lost.length > 1 && lost.some(({ id }) => id === agent.id) && (
            <Button disabled={work.busy} onClick={() => work.start(() => resume(...lost))}>
              Resume all {lost.length}
            </Button>
          )}
          {agent.state === 'queued' && (
            <div className="flex gap-4">
              <StartNow agent={agent} />
              <ChangeCap />
            </div>
          )}
        </Empty>
      )}
      <FailureNote className="m-3" failure={work.failure} onDismiss={work.dismiss} />
      {agent.terminalId && (ended || agent.state === 'failed' || agent.state === 'queued') && (
        <CardFooter status={status} detail={agent.detail}>
          {ended && (
            <Button variant="link" busy={work.busy} onClick={start}>
              {verb}
            </Button>
          )}
        </CardFooter>
      )}
    </>
  )
}
