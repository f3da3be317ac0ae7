import { useEffect, useRef, useState, type ReactNode } from 'react'
import { isNews } from '../../shared/kinds.ts'
import type { InboxItem } from '../../shared/methods/inbox.ts'
import { revealed } from '../../shared/text.ts'
import { EvidenceLine, openReview, useEvidence } from '../features/evidence/index.ts'
import { Answers, ItemDetail, ItemIcon, type Extent } from '../features/inbox/index.ts'
import { goTo, openPage } from '../features/navigation/index.ts'
import { projectLabel, useProjects } from '../host/projects.ts'
import { Button } from '../ui/button.tsx'
import { classes } from '../ui/classes.ts'
import { FailureNote } from '../ui/failure-note.tsx'
import { useInView } from '../ui/in-view.ts'
import { useSettling } from '../ui/stray-clicks.ts'
import { fromNow } from '../ui/time.ts'
import { useWork } from '../ui/use-work.ts'

interface InboxCardProps {
  item: InboxItem
  /** A notification has led to it. */
  isLinked?: boolean
  /** It is shown in its agent's conversation. */
  atHome?: boolean
}

/** What is asked is shown whole, and its buttons come after it. */
export function InboxCard({ item, isLinked = false, atHome = false }: InboxCardProps): ReactNode {
  const { kind, projectId, worktreeId, agentId, choices, freeText } = item
  const project = useProjects()?.find(({ id }) => id === projectId)
  const evidence = useEvidence(worktreeId)
  const [extent, setExtent] = useState<Extent>(isNews(item) ? 'fits' : 'opened')
  const work = useWork()
  const buttons = useSettling()
  const card = useRef<HTMLLIElement>(null)
  const ownFailures = kind === 'failed' && !agentId ? [`setup:${worktreeId}`, `landing:${worktreeId}`] : []
  useInView(agentId ?? undefined, item.id, ...ownFailures)
  useEffect(() => {
    if (isLinked) card.current?.scrollIntoView({ block: 'start' })
  }, [isLinked])

  const [heading, ...about] = isNews(item)
    ? [item.worktree, item.title, item.agent]
    : [item.title, item.agent, item.worktree]
  const toReview = kind === 'finished' && evidence?.toReview
  const isOnlyForTerminal = choices.length === 0 && !freeText
  return (
    <li
      ref={card}
      className={classes(
        'scroll-mt-2 rounded-xl border bg-card',
        isLinked ? 'border-accent' : atHome ? 'border-attention' : 'border-line',
      )}
    >
      <article className="flex flex-col gap-3 p-3.5">
        <div className="flex gap-2.5">
          <ItemIcon kind={kind} />
          <div className="min-w-0 flex-1 wrap-anywhere">
            <h3 className="leading-snug font-semibold">{revealed(heading)}</h3>
            {!atHome && (
              <p className="mt-0.5 text-xs text-muted">
                {[...about, project && projectLabel(project), fromNow(item.createdAt)]
                  .filter(Boolean)
                  .join(' · ')}
              </p>
            )}
          </div>
        </div>
        {item.detail && <ItemDetail item={item} extent={extent} onExtent={setExtent} />}
        {item.note && <p className="text-xs text-muted wrap-anywhere">{revealed(item.note)}</p>}
        {toReview && <EvidenceLine evidence={evidence} />}
        <div ref={buttons} className="flex flex-wrap items-center gap-2 empty:hidden">
          {toReview && (
            <Button variant="primary" className="grow basis-2/5" onClick={() => openReview(worktreeId)}>
              Review
            </Button>
          )}
          <Answers item={item} work={work} unseen={extent === 'cut'} />
          {isOnlyForTerminal && agentId && (
            <Button variant="primary" className="grow" onClick={() => openPage('terminal', agentId)}>
              Answer in its terminal
            </Button>
          )}
        </div>
        <FailureNote failure={work.failure} />
        {!atHome && (
          <Button
            variant="link"
            className="self-start"
            onClick={() => goTo({ projectId, worktreeId, agentId: agentId ?? undefined })}
          >
            {!agentId ? 'Open the worktree' : isNews(item) ? 'Read and reply' : 'Read the conversation'}
          </Button>
        )}
      </article>
    </li>
  )
}
