import { Ellipsis, MessageSquare } from 'lucide-react'
import { useEffect, useState, type ReactNode } from 'react'
import { count } from '../../shared/text.ts'
import { isAtWork, useAgents } from '../features/agents/index.ts'
import { ConflictNotice } from '../features/conflicts/index.ts'
import { EvidenceView, PagesView } from '../features/evidence/index.ts'
import { PullRequestPanel } from '../features/forge/index.ts'
import { LandingNotice } from '../features/landing/index.ts'
import { openWorktree } from '../features/navigation/index.ts'
import {
  likeliestOf,
  Story,
  useDecisions,
  type Decision,
  type Located,
} from '../features/review-page/index.ts'
import { branchLabel } from '../features/worktree-actions/index.ts'
import { call } from '../host/client.ts'
import { useHost } from '../host/queries.ts'
import { goBack } from '../shell/address-bar.ts'
import { Button, IconButton } from '../ui/button.tsx'
import { FailureNote } from '../ui/failure-note.tsx'
import { Menu } from '../ui/menu.tsx'
import { LineCounts } from '../ui/status.tsx'
import { useSettling } from '../ui/stray-clicks.ts'
import { useLeft } from '../ui/use-left.ts'
import { useWork } from '../ui/use-work.ts'
import { Changes } from './changes.tsx'
import { FOOT_BAR, Screen } from './screen.tsx'
import { Segments } from './segments.tsx'

type View = 'evidence' | 'changes' | 'pages'

/** These have a button each, with Land under the thumb. The others are in the menu. */
const AT_HAND = ['review.sendBack', 'review.land']

interface DecisionsProps {
  decisions: Decision[]
  likeliest: string
  busy: boolean
  decide: (decision: Decision) => void
}

function Decisions({ decisions, likeliest, busy, decide }: DecisionsProps): ReactNode {
  const bar = useSettling()
  const chief = AT_HAND.flatMap((id) => decisions.find((decision) => decision.id === id) ?? [])
  const atHand = chief.length > 0 ? chief : decisions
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
  const { data: dossier, error } = useHost('evidence.get', { worktreeId })
  const agents = useAgents(worktree) ?? []
  const decisions = useDecisions(worktree, dossier)
  const [chosen, choose] = useState<View>('evidence')
  const [path, showPath] = useState<string>()
  const work = useWork()
  const left = useLeft()
  const unreadId = agents.find(({ id, unread }) => unread && id === dossier?.agentId)?.id
  useEffect(() => {
    // It may have been closed meanwhile.
    if (unreadId && document.hasFocus()) call('agents.seen', { agentId: unreadId }).catch(() => {})
  }, [unreadId])

  function decide({ id, run }: Decision): void {
    work.start(async () => {
      await run()
      // A landing is shown here until it has ended.
      if (id !== 'review.land' && !left.aborted) goBack('review')
    })
  }
  const pages = dossier?.deep?.current ? dossier.deep.pages : []
  const view = chosen === 'pages' && pages.length === 0 ? 'evidence' : chosen
  const isBusy = agents.some((agent) => agent.job !== 'review' && isAtWork(agent))
  const place = isMain ? branchLabel(worktree) : `${branchLabel(worktree)} into ${base}`
  return (
    <Screen
      title={worktree.title}
      parent="review"
      subtitle={
        <>
          {dossier && <LineCounts {...dossier.changes} />}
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
      <Segments<View>
        label="What to show"
        value={view}
        options={[
          { value: 'evidence', label: 'Evidence' },
          { value: 'changes', label: dossier ? count(dossier.changes.files, 'file') : 'Files' },
          ...(pages.length > 0 ? [{ value: 'pages', label: 'Pages' } as const] : []),
        ]}
        onChange={(next) => {
          choose(next)
          showPath(undefined)
        }}
      />
      {view === 'changes' ? (
        <Changes worktreeId={worktreeId} path={path} onShow={showPath} />
      ) : (
        <div key={view} tabIndex={0} className="min-h-0 flex-1 overflow-y-auto outline-none">
          {!dossier && !error && <p className="p-3.5 text-muted">Reading the evidence…</p>}
          {view === 'pages' && <PagesView worktreeId={worktreeId} base={base} pages={pages} />}
          {view === 'evidence' && dossier && (
            <>
              <Story worktree={worktree} agentId={dossier.agentId} />
              <EvidenceView
                worktree={worktree}
                dossier={dossier}
                onShowFile={(file) => {
                  showPath(file)
                  choose('changes')
                }}
                onShowPages={() => choose('pages')}
              />
              <PullRequestPanel worktree={worktree} />
            </>
          )}
        </div>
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
          likeliest={likeliestOf(dossier)}
          busy={work.busy}
          decide={decide}
        />
      )}
    </Screen>
  )
}
