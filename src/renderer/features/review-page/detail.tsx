import {
  useEffect,
  useImperativeHandle,
  useRef,
  useState,
  type KeyboardEvent,
  type ReactNode,
  type Ref,
} from 'react'
import { flushSync } from 'react-dom'
import { describeMembers } from '../../../shared/members.ts'
import { count } from '../../../shared/text.ts'
import { call } from '../../host/client.ts'
import { machineOf } from '../../host/places.ts'
import { projectLabel } from '../../host/projects.ts'
import { fetchHostOn, useHost } from '../../host/queries.ts'
import { boardKey, saveView } from '../../host/views.ts'
import { Button } from '../../ui/button.tsx'
import { classes } from '../../ui/classes.ts'
import { FailureNote } from '../../ui/failure-note.tsx'
import { onKeys } from '../../ui/keys.ts'
import { LineCounts } from '../../ui/status.tsx'
import { SETTLE_MS } from '../../ui/stray-clicks.ts'
import { fromNow } from '../../ui/time.ts'
import { useWork } from '../../ui/use-work.ts'
import { isAtWork, useAgents } from '../agents/index.ts'
import { useCommands } from '../commands/index.ts'
import { ConflictNotice } from '../conflicts/index.ts'
import { askForReview, EvidenceView, PagesView, runChecks } from '../evidence/index.ts'
import { PullRequestPanel } from '../forge/index.ts'
import { ChangesView } from '../git-card/index.ts'
import { LandingNotice } from '../landing/index.ts'
import { AbsentMember, RepositoryTabs } from '../members/index.ts'
import { openWorktree } from '../navigation/index.ts'
import { branchLabel } from '../worktree-actions/index.ts'
import { hasFiles, useShownMember, useSummary } from '../worktrees/index.ts'
import { likeliestOf, useDecisions, type Decision } from './decisions.ts'
import { MemberVerdict } from './member-verdict.tsx'
import { Story } from './story.tsx'
import { useDossier } from './use-dossier.ts'
import type { Located } from './use-everywhere.ts'

export interface Keyed {
  onKeyDown: (event: KeyboardEvent) => void
}

type View = 'unseen' | 'all' | 'pages'

const VIEWS: Record<View, string> = { unseen: 'Since I last looked', all: 'All changes', pages: 'Pages' }
/** The Git card's keys for reading and commenting. */
const DIFF_KEYS = ['j', 'k', 'n', 'p', 'c', 'v']

function ViewChoice({
  views,
  view,
  onChoose,
}: {
  views: View[]
  view: View
  onChoose: (view: View) => void
}): ReactNode {
  return (
    <div
      role="group"
      aria-label="What to show"
      className="flex h-9 shrink-0 items-center gap-1 border-b border-line px-2"
    >
      {views.map((each) => (
        <button
          key={each}
          type="button"
          aria-pressed={each === view}
          className={classes(
            'rounded-md px-2 py-0.5',
            each === view ? 'bg-raised font-medium' : 'text-muted hover:text-text',
          )}
          onClick={() => onChoose(each)}
        >
          {VIEWS[each]}
        </button>
      ))}
    </div>
  )
}

export function Detail({
  worktree,
  project,
  onDecided,
  ref,
}: Located & { onDecided: () => void; ref: Ref<Keyed> }): ReactNode {
  const { id: worktreeId, title } = worktree
  const { dossier, error, isLeftOver } = useDossier(worktreeId)
  const { member, shown = worktree } = useShownMember(worktree)
  const isShowable = hasFiles(shown) && member?.state !== 'missing'
  const own = useHost('evidence.get', member && isShowable ? { worktreeId: shown.id, only: true } : null).data
  /** Of the repository that is shown. The decisions go by the whole task's. */
  const shownDossier = member ? own : dossier
  const summary = useSummary(shown)
  const agents = useAgents(worktree) ?? []
  const decisions = useDecisions(worktree, dossier)
  const work = useWork()
  const frame = useRef<HTMLElement>(null)
  const [chosenView, chooseView] = useState<View | null>(null)
  // A key that is pressed twice must not decide about a worktree that has only just come into view.
  const [takesKeys, setTakesKeys] = useState(false)
  const isShown = dossier !== undefined && !isLeftOver
  useEffect(() => {
    const timer = isShown ? setTimeout(() => setTakesKeys(true), SETTLE_MS) : undefined
    return () => clearTimeout(timer)
  }, [isShown])
  const pages = shownDossier?.deep?.current ? shownDossier.deep.pages : []
  // Decided once, so that a result which arrives later does not take the diff away.
  if (dossier && chosenView === null)
    chooseView(pages.some(({ fault }) => fault) ? 'pages' : dossier.toReview ? 'unseen' : 'all')
  const view = chosenView === 'pages' && pages.length === 0 ? 'all' : (chosenView ?? 'unseen')
  const unreadId = agents.find(({ id, unread }) => unread && id === dossier?.agentId)?.id
  const hasSeenIt = useRef(false)
  useEffect(() => {
    // Only the news that was there when the user came.
    if (!dossier || hasSeenIt.current) return
    hasSeenIt.current = true
    if (unreadId) call('agents.seen', { agentId: unreadId }).catch(() => {})
  }, [dossier, unreadId])

  function decide({ run }: Decision): void {
    work.start(async () => {
      await run()
      await fetchHostOn(machineOf(worktree), 'evidence.list', {})
      onDecided()
    })
  }
  function showFile(path: string): void {
    saveView(boardKey(shown.id, 'change'), path)
    chooseView('all')
  }
  function passToDiff(key: string): void {
    if (view === 'pages') flushSync(() => chooseView('unseen'))
    const changes = frame.current?.querySelector<HTMLElement>('[data-changes]')
    changes?.focus()
    changes?.dispatchEvent(new window.KeyboardEvent('keydown', { key, bubbles: true }))
  }
  const check = (deep: boolean): void =>
    work.start(() =>
      runChecks(worktree, { deep, again: deep ? dossier?.deep?.current : dossier?.checks?.current }),
    )
  useCommands([
    ...decisions.map((decision) => ({ ...decision, detail: title, run: () => decide(decision) })),
    { id: 'checks.run', label: 'Run the checks', detail: title, run: () => check(false) },
    { id: 'checks.deep', label: 'Run the deep check', detail: title, run: () => check(true) },
    { id: 'checks.ask', label: 'Ask for a review', detail: title, run: () => askForReview(worktree) },
  ])
  useImperativeHandle(ref, () => ({
    onKeyDown(event) {
      // What is typed now is meant for the dialog that is about to open.
      if (work.busy) return
      const isMeant = takesKeys && !event.repeat
      onKeys({
        ...Object.fromEntries(DIFF_KEYS.map((key) => [key, () => passToDiff(key)])),
        ...Object.fromEntries(
          decisions.map((decision) => [decision.key, isMeant && (() => decide(decision))]),
        ),
        r: isMeant && !dossier?.activity && (() => check(false)),
        R: isMeant && !dossier?.activity && (() => check(true)),
        a: () => work.start(() => askForReview(worktree)),
        g: () => openWorktree(worktree),
      })(event)
    },
  }))

  const likeliest = likeliestOf(dossier)
  const facts = [
    worktree.members ? describeMembers(worktree.members) : projectLabel(project),
    worktree.isMain || worktree.members
      ? branchLabel(worktree)
      : `${branchLabel(worktree)} into ${worktree.base}`,
    agents.some((agent) => agent.job !== 'review' && isAtWork(agent))
      ? 'its agent is at work'
      : dossier?.finishedAt && `finished ${fromNow(dossier.finishedAt).replace('now', 'just now')}`,
    dossier && count(dossier.changes.files, 'file'),
  ]
  return (
    <article
      ref={frame}
      aria-label={title}
      className="@container flex min-w-0 flex-1 flex-col overflow-hidden rounded-card border border-line bg-card"
    >
      <div className="flex shrink-0 flex-wrap items-center gap-x-4 gap-y-2 border-b border-line px-3.5 py-2.5">
        <div className="min-w-56 flex-1 basis-0">
          <h1 className="truncate text-[15px] font-semibold">
            <button
              type="button"
              title="Open its board (G)"
              className="max-w-full truncate align-top hover:underline"
              onClick={() => openWorktree(worktree)}
            >
              {title}
            </button>
          </h1>
          <p className="flex items-center gap-2 text-xs text-muted">
            <span className="truncate">{facts.filter(Boolean).join(' · ')}</span>
            {dossier && <LineCounts {...dossier.changes} />}
          </p>
        </div>
        <div className="flex flex-wrap gap-2">
          {decisions.map((decision) => (
            <Button
              key={decision.id}
              variant={decision.id === likeliest ? 'primary' : 'plain'}
              aria-keyshortcuts={takesKeys && !work.busy ? decision.key : undefined}
              disabled={isLeftOver}
              onClick={() => decide(decision)}
            >
              {decision.label}
              <kbd
                aria-hidden
                className={classes(
                  'font-sans text-[11px] font-normal',
                  decision.id !== likeliest && 'text-muted',
                )}
              >
                {decision.key.toUpperCase()}
              </kbd>
            </Button>
          ))}
        </div>
      </div>
      <FailureNote
        className="m-3"
        failure={work.failure ?? error}
        onDismiss={work.failure ? work.dismiss : undefined}
      />
      <RepositoryTabs worktree={worktree} noteOf={(each) => <MemberVerdict member={each} />} />
      {!isShowable && <AbsentMember worktree={worktree} member={member} />}
      <div className={classes('min-h-0 flex-1', isShowable ? 'flex' : 'hidden')}>
        <div className="w-68 shrink-0 overflow-y-auto border-r border-line @4xl:w-84 @6xl:w-100">
          {!dossier && !error && <p className="px-3.5 py-2.5 text-muted">Reading the evidence…</p>}
          {dossier && shownDossier && (
            <>
              <Story worktree={worktree} agentId={dossier.agentId} />
              <EvidenceView
                key={shown.id}
                worktree={shown}
                dossier={shownDossier}
                onShowFile={showFile}
                onShowPages={() => chooseView('pages')}
              />
            </>
          )}
        </div>
        <div className="flex min-w-0 flex-1 flex-col">
          <ViewChoice
            views={pages.length > 0 ? ['unseen', 'all', 'pages'] : ['unseen', 'all']}
            view={view}
            onChoose={chooseView}
          />
          <div className="relative flex min-h-0 flex-1 flex-col">
            {/* It stays built under the pages, so that a key for it finds its lines. */}
            <div
              inert={view === 'pages'}
              className={classes('flex min-h-0 flex-1 flex-col', view === 'pages' && 'invisible')}
            >
              <ChangesView
                key={shown.id}
                worktree={shown}
                scope={view === 'all' ? 'all' : 'unseen'}
                merged={Boolean(summary?.merged)}
              />
            </div>
            {view === 'pages' && (
              <div className="absolute inset-0 overflow-y-auto">
                <PagesView worktreeId={shown.id} base={shown.base} pages={pages} />
              </div>
            )}
          </div>
        </div>
      </div>
      <ConflictNotice worktree={worktree} />
      <LandingNotice worktree={worktree} />
      <PullRequestPanel worktree={worktree} />
    </article>
  )
}
