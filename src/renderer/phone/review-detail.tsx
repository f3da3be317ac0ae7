import { Ellipsis, GitMerge, MessageSquare } from 'lucide-react'
import { useEffect, type ReactNode } from 'react'
import { isAtWork, useAgents } from '../features/agents/index.ts'
import { ConflictNotice } from '../features/conflicts/index.ts'
import { isForAgent, LandingNotice, useLanding } from '../features/landing/index.ts'
import { openWorktree } from '../features/navigation/index.ts'
import {
  likeliestOf,
  useDecisions,
  useDossier,
  type Decision,
  type Located,
} from '../features/review-page/index.ts'
import { branchLabel } from '../features/worktree-actions/index.ts'
import { call } from '../host/client.ts'
import { whenLooking } from '../host/presence.ts'
import { goBack } from '../shell/address-bar.ts'
import { Button, IconButton } from '../ui/button.tsx'
import { Empty } from '../ui/empty.tsx'
import { FailureNote } from '../ui/failure-note.tsx'
import { Menu } from '../ui/menu.tsx'
import { LineCounts } from '../ui/status.tsx'
import { useSettling } from '../ui/stray-clicks.ts'
import { useLeft } from '../ui/use-left.ts'
import { useWork } from '../ui/use-work.ts'
import { ReviewViews } from './review-views.tsx'
import { FOOT_BAR, Screen } from './screen.tsx'

/** These have a button each, with Land under the thumb. The others are in the menu. */
const AT_HAND = ['review.sendBack', 'review.land']

interface DecisionsProps {
  decisions: Decision[]
  likeliest: string
  hasLanded: boolean
  busy: boolean
  decide: (decision: Decision) => void
}

function Decisions({ decisions, likeliest, hasLanded, busy, decide }: DecisionsProps): ReactNode {
  const bar = useSettling()
  const chief = AT_HAND.flatMap((id) => decisions.find((decision) => decision.id === id) ?? [])
  const atHand = hasLanded ? decisions : chief
  const others = decisions.filter((decision) => !atHand.includes(decision))
  return (
    <div ref={bar} className={FOOT_BAR}>
      {others.length > 0 && (
        <Menu
          trigger={
            <Button aria-label="Other decisions" icon={Ellipsis} disabled={busy} className="w-11 px-0!" />
          }
          items={others.map((decision) => ({ ...decision, note: undefined, run: () => decide(decision) }))}
        />
      )}
      {atHand.map((decision) => (
        <Button
          key={decision.id}
          variant={decision.id === likeliest ? 'primary' : 'plain'}
          icon={decision.icon}
          className="flex-1"
          disabled={busy}
          onClick={() => decide(decision)}
        >
          {decision.label}
        </Button>
      ))}
    </div>
  )
}

export default function ReviewDetail({ worktree }: Located): ReactNode {
  const { id: worktreeId, base, isMain } = worktree
  const { dossier, error, isLeftOver } = useDossier(worktreeId)
  const agents = useAgents(worktree) ?? []
  const decisions = useDecisions(worktree, dossier)
  const landing = useLanding(worktree)
  const work = useWork()
  const left = useLeft()
  const unreadId = agents.find(({ id, unread }) => unread && id === dossier?.agentId)?.id
  useEffect(() => {
    // It may have been closed meanwhile.
    if (unreadId) return whenLooking(() => void call('agents.seen', { agentId: unreadId }).catch(() => {}))
  }, [unreadId])

  function decide({ id, run }: Decision): void {
    work.start(async () => {
      await run()
      // A landing is shown here until it has ended.
      if (id !== 'review.land' && !left.aborted) goBack('review')
    })
  }
  const isBusy = agents.some((agent) => agent.job !== 'review' && isAtWork(agent))
  const hasLanded = landing?.state === 'landed' && dossier?.changes.files === 0
  const place = isMain ? branchLabel(worktree) : `${branchLabel(worktree)} into ${base}`
  return (
    <Screen
      title={worktree.title}
      parent="review"
      subtitle={
        <>
          {dossier && !hasLanded && <LineCounts {...dossier.changes} />}
          <span className="truncate">{isBusy ? `Its agent is at work · ${place}` : place}</span>
        </>
      }
      actions={
        <IconButton
          icon={MessageSquare}
          label="Conversation"
          className="*:size-5"
          onClick={() => openWorktree(worktree)}
        />
      }
    >
      {hasLanded ? (
        <Empty
          icon={GitMerge}
          title={`Landed on ${landing.base}`}
          hint={landing.passedAsLanded ? 'The checks passed on its merge.' : undefined}
        />
      ) : (
        <ReviewViews worktree={worktree} dossier={dossier} isReading={!dossier && !error} />
      )}
      <ConflictNotice worktree={worktree} />
      <LandingNotice worktree={worktree} />
      <FailureNote
        className="m-3"
        failure={work.failure ?? error}
        onDismiss={work.failure ? work.dismiss : undefined}
      />
      {decisions.length > 0 && (
        <Decisions
          // Made afresh when its buttons change, so that a tap which was aimed at the old ones does nothing.
          key={decisions.map(({ label }) => label).join()}
          decisions={decisions}
          likeliest={
            landing && isForAgent(landing) && landing.tip === worktree.head ? '' : likeliestOf(dossier)
          }
          hasLanded={hasLanded}
          busy={work.busy || isLeftOver}
          decide={decide}
        />
      )}
    </Screen>
  )
}
