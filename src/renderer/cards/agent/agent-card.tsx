import { Bot, TriangleAlert } from 'lucide-react'
import type { ReactNode } from 'react'
import type { Agent } from '../../../shared/methods/agents.ts'
import type { Worktree } from '../../../shared/methods/worktrees.ts'
import { AGENT_STATUS, isAtWork } from '../../agents/status.ts'
import { useAgents } from '../../agents/use-agents.ts'
import type { CardBodyProps, CardKind, CardProps } from '../../board/card.ts'
import { call } from '../../host/client.ts'
import { boardKey, useView } from '../../host/views.ts'
import { Terminal } from '../../terminal/terminal.tsx'
import { Button } from '../../ui/button.tsx'
import { ask } from '../../ui/dialog.tsx'
import { Empty } from '../../ui/empty.tsx'
import { FailureNote } from '../../ui/failure-note.tsx'
import { StatusBadge } from '../../ui/status.tsx'
import { useWork } from '../../ui/use-work.ts'
import { CardFooter } from '../card-footer.tsx'
import { Launcher } from './launcher.tsx'
import { PreparationView } from './preparation-view.tsx'

function useAgent({ worktree, subject }: CardProps): Agent | undefined {
  return useAgents(worktree)?.find(({ id }) => id === subject)
}

/** A preparation can be over before its warnings were read. */
function Warnings({ worktree }: { worktree: Worktree }): ReactNode {
  const [read, setRead] = useView(boardKey(worktree.id, 'warnings'))
  const text = worktree.preparation.warnings.join(' ')
  if (!text || text === read) return null
  return (
    <CardFooter status={{ icon: TriangleAlert, tone: 'muted', word: text }}>
      <Button variant="link" onClick={() => setRead(text)}>
        Dismiss
      </Button>
    </CardFooter>
  )
}

function Conversation({ agent, active }: { agent: Agent; active: boolean }): ReactNode {
  const work = useWork()
  const status = AGENT_STATUS[agent.state]
  const ended = agent.state === 'exited' || (agent.state === 'failed' && agent.pid === null)
  return (
    <>
      {agent.terminalId ? (
        <Terminal key={agent.terminalId} terminalId={agent.terminalId} active={active} />
      ) : (
        <Empty icon={status.icon} title={status.word} hint={agent.detail} />
      )}
      <FailureNote className="m-3" failure={work.failure} onDismiss={work.dismiss} />
      {ended && (
        <CardFooter status={status} detail={agent.detail}>
          <Button
            variant="link"
            busy={work.busy}
            onClick={() => work.start(() => call('agents.resume', { agentId: agent.id }))}
          >
            Resume
          </Button>
        </CardFooter>
      )}
    </>
  )
}

function Body(props: CardBodyProps): ReactNode {
  const { worktree, subject, active } = props
  const agent = useAgent(props)
  if (!subject && worktree.preparation.state !== 'ready')
    return <PreparationView worktree={worktree} active={active} />
  return (
    <>
      {subject ? agent && <Conversation agent={agent} active={active} /> : <Launcher worktree={worktree} />}
      <Warnings worktree={worktree} />
    </>
  )
}

function Tab(props: CardProps): ReactNode {
  const agent = useAgent(props)
  if (!agent) return 'Agent'
  return (
    <>
      <span className="max-w-40 truncate">{agent.label}</span>{' '}
      <StatusBadge status={AGENT_STATUS[agent.state]} />
    </>
  )
}

async function close({ worktree, subject }: CardProps): Promise<boolean> {
  const agent = (await call('agents.list', { worktreeId: worktree.id })).find(({ id }) => id === subject)
  if (!agent) return true
  if (
    isAtWork(agent) &&
    !(await ask(
      `Stop ${agent.label}?`,
      'It is still at work. Closing its card ends it; the files it has changed stay.',
      { 'Stop and close': 'danger' },
    ))
  )
    return false
  await call('agents.close', { agentId: agent.id })
  return true
}

export const agentCard: CardKind = {
  title: 'Agent',
  icon: Bot,
  Body,
  Tab,
  close,
  placement: { stackWith: ['agent'], direction: 'left' },
}
