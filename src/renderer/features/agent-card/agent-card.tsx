import { ArrowRightLeft, Bot, Moon, TriangleAlert } from 'lucide-react'
import type { ReactNode } from 'react'
import { aboutMember, memberName } from '../../../shared/members.ts'
import type { Agent } from '../../../shared/methods/agents.ts'
import type { Worktree } from '../../../shared/methods/worktrees.ts'
import { call } from '../../host/client.ts'
import { useHost } from '../../host/queries.ts'
import { boardKey, useView } from '../../host/views.ts'
import { Button, IconButton } from '../../ui/button.tsx'
import { CardFooter } from '../../ui/card-footer.tsx'
import { ask } from '../../ui/dialog.tsx'
import { StatusBadge } from '../../ui/status.tsx'
import { attempt } from '../../ui/toast.ts'
import { canSleep, handOver, isAtWork, sleep, statusOf, UnreadMark, useAgents } from '../agents/index.ts'
import { openCard, type CardBodyProps, type CardKind, type CardProps } from '../navigation/index.ts'
import { formatTokens } from '../usage/index.ts'
import { worktreeStatus } from '../worktree-actions/index.ts'
import { useMembers, useUnready } from '../worktrees/index.ts'
import { Conversation } from './conversation.tsx'
import { Launcher } from './launcher.tsx'
import { PreparationView } from './preparation-view.tsx'

function useAgent({ worktree, subject }: CardProps): Agent | undefined {
  return useAgents(worktree)?.find(({ id }) => id === subject)
}

/** A preparation can be over before its warnings were read. */
function Warnings({ worktree }: { worktree: Worktree }): ReactNode {
  const { id, projectId, preparation } = worktree
  const [readHere, setReadHere] = useView(boardKey(id, 'warnings'))
  const [readInProject, setReadInProject] = useView(`notes-read:${projectId}`)
  const [warnings, notes] = [preparation.warnings.join(' '), preparation.notes?.join(' ') ?? '']
  const unread = [warnings === readHere ? '' : warnings, notes === readInProject ? '' : notes]
    .join(' ')
    .trim()
  if (!unread) return null
  const dismiss = (): void => {
    setReadHere(warnings)
    if (notes) setReadInProject(notes)
  }
  return (
    <CardFooter status={{ icon: TriangleAlert, tone: 'muted', word: aboutMember(worktree, unread) }}>
      <Button variant="link" onClick={dismiss}>
        Dismiss
      </Button>
    </CardFooter>
  )
}

/** Beside a conversation: the setup is running again, or has failed to. */
function PreparationFooter({ worktree }: { worktree: Worktree }): ReactNode {
  return (
    <CardFooter status={worktreeStatus(worktree, [])} detail={memberName(worktree)}>
      <Button variant="link" onClick={() => openCard(worktree.id, { kind: 'agent' })}>
        Show
      </Button>
    </CardFooter>
  )
}

function Body(props: CardBodyProps): ReactNode {
  const { worktree, subject, active } = props
  const agent = useAgent(props)
  const unready = useUnready(worktree)
  const members = useMembers(worktree)
  if (!subject && unready) return <PreparationView key={unready.id} worktree={unready} active={active} />
  return (
    <>
      {subject ? agent && <Conversation agent={agent} active={active} /> : <Launcher worktree={worktree} />}
      {unready ? (
        <PreparationFooter worktree={unready} />
      ) : (
        members.map((member) => <Warnings key={member.id} worktree={member} />)
      )}
    </>
  )
}

function Tab(props: CardProps): ReactNode {
  const agent = useAgent(props)
  if (!agent) return 'Agent'
  return (
    <>
      <span className="max-w-40 truncate">{agent.label}</span> <StatusBadge status={statusOf(agent)} />
      {agent.unread && <UnreadMark failed={agent.turn === 'failed'} />}
    </>
  )
}

function Note(props: CardProps): ReactNode {
  const agent = useAgent(props)
  const usage = useHost('usage.summary', { worktreeId: props.worktree.id }).data?.agents.find(
    ({ id }) => id === agent?.id,
  )
  return (
    <span className="flex items-center gap-1.5">
      {usage && (
        <span title={usage.models.map(({ model, tokens }) => `${model}: ${formatTokens(tokens)}`).join('\n')}>
          {formatTokens(usage.tokens)} tokens
        </span>
      )}
      {agent && (
        <IconButton
          icon={ArrowRightLeft}
          label="Hand over…"
          className="-mr-1.5 [&>svg]:size-3"
          onClick={() =>
            attempt(() => handOver({ worktreeId: agent.worktreeId, agentId: agent.id }, { opensCard: true }))
          }
        />
      )}
      {agent && canSleep(agent) && (
        <IconButton
          icon={Moon}
          label="Put to sleep"
          className="-mr-1.5 [&>svg]:size-3"
          onClick={() => attempt(() => sleep(agent))}
        />
      )}
    </span>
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
  Note,
  close,
  placement: { stackWith: ['agent'], direction: 'left' },
}
