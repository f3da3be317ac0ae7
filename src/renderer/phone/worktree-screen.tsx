import { Bot, FileDiff, FolderX, SquareTerminal } from 'lucide-react'
import { Suspense, useEffect, type ReactNode } from 'react'
import { memberIds } from '../../shared/members.ts'
import type { Agent } from '../../shared/methods/agents.ts'
import type { Worktree } from '../../shared/methods/worktrees.ts'
import { PreparationView, StoppedFooter } from '../features/agent-card/index.ts'
import { mostUrgent, statusOf, useAgents } from '../features/agents/index.ts'
import { openReview } from '../features/evidence/index.ts'
import { useInbox } from '../features/inbox/index.ts'
import { LandingNotice } from '../features/landing/index.ts'
import { openCard, openPage, useCardRequests, useCheckout, useProject } from '../features/navigation/index.ts'
import { branchLabel } from '../features/worktree-actions/index.ts'
import { useUnready } from '../features/worktrees/index.ts'
import { useViews } from '../host/views.ts'
import { IconButton } from '../ui/button.tsx'
import { Empty } from '../ui/empty.tsx'
import { FailureNote } from '../ui/failure-note.tsx'
import { StatusIcon, TONES } from '../ui/status.tsx'
import { useWork } from '../ui/use-work.ts'
import { Composer } from './composer.tsx'
import { Conversation } from './conversation.tsx'
import { InboxCard } from './inbox-card.tsx'
import { Screen } from './screen.tsx'
import { Segments } from './segments.tsx'

/** It stays the one that was first shown, so that a message never goes to another while it is typed. */
function useShownAgent(worktreeId: string, agents: Agent[]): Agent | undefined {
  const askedFor = useCardRequests((requests) => requests[worktreeId]?.subject)
  const agent = agents.find(({ id }) => id === askedFor) ?? mostUrgent(agents.toReversed())
  useEffect(() => {
    if (agent && agent.id !== askedFor) openCard(worktreeId, { kind: 'agent', subject: agent.id })
  }, [worktreeId, agent, askedFor])
  return agent
}

function OpenWorktree({ worktree }: { worktree: Worktree }): ReactNode {
  const { id: worktreeId, isMain } = worktree
  const unready = useUnready(worktree)
  const agents = useAgents(worktree)
  const agent = useShownAgent(worktreeId, agents ?? [])
  const { questions } = useInbox((item) => memberIds(worktree).includes(item.worktreeId) && !item.agentId)
  const work = useWork()
  const status = agent && statusOf(agent)
  const isPreparing = unready !== undefined && !agent
  return (
    <Screen
      title={isMain ? 'Main checkout' : worktree.title}
      parent="work"
      subtitle={
        <>
          {status && <StatusIcon status={status} className="size-3.5" />}
          <span className="truncate">
            {status && <span className={TONES[status.tone]}>{status.word} · </span>}
            {branchLabel(worktree)}
          </span>
        </>
      }
      actions={
        <>
          <IconButton
            icon={FileDiff}
            label="Review"
            className="*:size-5"
            onClick={() => openReview(worktreeId)}
          />
          <IconButton
            icon={SquareTerminal}
            label="Terminal"
            className="*:size-5"
            onClick={() => openPage('terminal', agent?.terminalId ? agent.id : worktreeId)}
          />
        </>
      }
    >
      {agents && agents.length > 1 && (
        <Segments
          label="Agents"
          value={agent?.id}
          options={agents.map(({ id, label }) => ({ value: id, label }))}
          onChange={(subject) => openCard(worktreeId, { kind: 'agent', subject })}
        />
      )}
      {questions.length > 0 && (
        <ul aria-label="Needs you" className="flex max-h-2/3 shrink-0 flex-col gap-2.5 overflow-y-auto p-3">
          {questions.map((item) => (
            <InboxCard key={item.id} item={item} atHome />
          ))}
        </ul>
      )}
      {isPreparing && unready && (
        <Suspense>
          <PreparationView worktree={unready} active={false} />
        </Suspense>
      )}
      {agent && <Conversation key={agent.id} agent={agent} />}
      {agents && !agent && !isPreparing && (
        <Empty
          icon={Bot}
          title="No agent here"
          hint="A message starts the default one, or resumes the last."
        />
      )}
      <FailureNote className="m-3" failure={work.failure} onDismiss={work.dismiss} />
      {agent && <StoppedFooter agent={agent} work={work} />}
      <LandingNotice worktree={worktree} />
      {agents && !isPreparing && <Composer key={`to ${agent?.id}`} worktreeId={worktreeId} agent={agent} />}
    </Screen>
  )
}

/** Undefined while it loads, and null if it is gone. The window would show the main checkout in its place. */
function useOpenWorktree(): Worktree | null | undefined {
  const project = useProject()
  const checkout = useCheckout()
  const wanted = useViews((views) => views[`open:${project?.id}`])
  return !project || project.missing || (wanted && checkout && checkout.id !== wanted) ? null : checkout
}

function Gone(): ReactNode {
  return (
    <Empty
      icon={FolderX}
      title="That worktree is gone"
      hint="A deleted one can be restored in the window, or with `spinney restore`."
    />
  )
}

export default function WorktreeScreen(): ReactNode {
  const worktree = useOpenWorktree()
  if (worktree) return <OpenWorktree key={worktree.id} worktree={worktree} />
  return (
    <Screen title="" parent="work">
      {worktree === null && <Gone />}
    </Screen>
  )
}
