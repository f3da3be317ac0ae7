import { ArrowRightLeft, Moon, Play } from 'lucide-react'
import type { ReactNode } from 'react'
import type { Agent } from '../../../shared/methods/agents.ts'
import { Button } from '../../ui/button.tsx'
import { Empty } from '../../ui/empty.tsx'
import { FailureNote } from '../../ui/failure-note.tsx'
import { useWork } from '../../ui/use-work.ts'
import {
  canSleep,
  ChangeCap,
  handOver,
  hasEnded,
  resume,
  sleep,
  StartNow,
  statusOf,
  useLostAgents,
  useSeen,
} from '../agents/index.ts'
import { useCommands } from '../commands/index.ts'
import { Item, useRequestsOf } from '../inbox/index.ts'
import { Terminal } from '../terminal/index.ts'
import { MissingFooter, remediesFor, StoppedFooter } from './agent-footer.tsx'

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
  const requests = useRequestsOf(agent.id)
  const ended = hasEnded(agent)
  const verb = agent.asleep ? 'Wake' : 'Resume'
  const start = (): void => work.start(() => resume(agent))
  useSeen(agent, true)
  useCommands([
    ended && { id: `agent.resume.${agent.id}`, label: `${verb} ${agent.label}`, icon: Play, run: start },
    {
      id: `agent.hand-over.${agent.id}`,
      label: `Hand over from ${agent.label}…`,
      icon: ArrowRightLeft,
      run: () => handOver({ worktreeId: agent.worktreeId, agentId: agent.id }, { opensCard: true }),
    },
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
          {remediesFor(agent).map(({ label, run }, index) => (
            <Button
              key={label}
              variant={index === 0 ? 'primary' : 'plain'}
              disabled={work.busy}
              onClick={() => work.start(run)}
            >
              {label}
            </Button>
          ))}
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
      {requests.length > 0 && (
        <ul aria-label="Requests" className="max-h-2/3 shrink-0 overflow-y-auto border-t border-attention">
          {requests.map((item) => (
            <Item key={item.id} item={item} atHome />
          ))}
        </ul>
      )}
      {agent.terminalId && <StoppedFooter agent={agent} work={work} />}
      <MissingFooter agent={agent} />
    </>
  )
}
