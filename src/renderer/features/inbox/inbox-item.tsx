import { useState, type ReactNode } from 'react'
import { isNews } from '../../../shared/kinds.ts'
import type { InboxItem } from '../../../shared/methods/inbox.ts'
import { revealed } from '../../../shared/text.ts'
import { projectLabel, useProjects } from '../../host/projects.ts'
import { Button } from '../../ui/button.tsx'
import { FailureNote } from '../../ui/failure-note.tsx'
import { useInView } from '../../ui/in-view.ts'
import { useSettling } from '../../ui/stray-clicks.ts'
import { fromNow } from '../../ui/time.ts'
import { useWork } from '../../ui/use-work.ts'
import { handOver } from '../agents/index.ts'
import { EvidenceLine, openReview, useEvidence } from '../evidence/index.ts'
import { goTo } from '../navigation/index.ts'
import { Answers, Reply } from './item-answers.tsx'
import { ItemDetail, type Extent } from './item-detail.tsx'
import { ItemIcon } from './item-icon.tsx'

export function showItem({ projectId, worktreeId, agentId, groupId, laneId }: InboxItem): void {
  goTo({ projectId, worktreeId, agentId: agentId ?? undefined, groupId, lane: laneId })
}

interface ItemProps {
  item: InboxItem
  onLeave?: () => void
  /** It is shown on its agent's own card. */
  atHome?: boolean
}

export function Item({ item, onLeave, atHome = false }: ItemProps): ReactNode {
  const { kind, agentId, groupId, worktreeId } = item
  const project = useProjects()?.find(({ id }) => id === item.projectId)
  const evidence = useEvidence(worktreeId)
  const [extent, setExtent] = useState<Extent>('fits')
  const work = useWork()
  const buttons = useSettling()
  useInView(agentId ?? undefined, item.id)
  // All news has one of a few titles, so its worktree tells it apart.
  const [heading, ...about] = isNews(item)
    ? [item.worktree, item.title, item.agent]
    : [item.title, item.agent, item.worktree]
  const isStuck = ['limit', 'resuming', 'failed'].includes(kind)
  return (
    <li className="border-t border-line first:border-t-0">
      <article className="flex gap-2.5 px-4 py-3">
        <ItemIcon kind={kind} />
        <div className="flex min-w-0 flex-1 flex-col gap-2">
          <div className="flex items-start gap-3">
            <div className="min-w-0 flex-1">
              <h3 className="font-semibold wrap-anywhere">{revealed(heading)}</h3>
              {!atHome && (
                <p className="truncate text-xs text-muted">
                  {[...about, project && projectLabel(project), fromNow(item.createdAt)]
                    .filter(Boolean)
                    .join(' · ')}
                </p>
              )}
            </div>
            {!atHome && (
              <Button
                variant={item.choices.length > 0 || item.freeText ? 'link' : 'primary'}
                className="mt-0.5"
                onClick={() => {
                  onLeave?.()
                  showItem(item)
                }}
              >
                {agentId ? 'Open its terminal' : groupId ? 'Open the group' : 'Open the worktree'}
              </Button>
            )}
          </div>
          {kind === 'finished' && evidence?.toReview && (
            <div className="flex items-center gap-3">
              <EvidenceLine evidence={evidence} />
              <Button
                variant="link"
                onClick={() => {
                  onLeave?.()
                  openReview(worktreeId)
                }}
              >
                Review
              </Button>
            </div>
          )}
          {item.detail && <ItemDetail item={item} extent={extent} onExtent={setExtent} />}
          {item.note && <p className="text-xs text-muted wrap-anywhere">{revealed(item.note)}</p>}
          <div ref={buttons} className="flex flex-wrap items-center gap-2 empty:hidden">
            {agentId && (kind === 'finished' || kind === 'failed') && <Reply item={item} agentId={agentId} />}
            <Answers item={item} work={work} unseen={extent === 'cut'} />
            {agentId && isStuck && (
              <Button
                onClick={() => work.start(() => handOver({ worktreeId, agentId }, { opensCard: false }))}
              >
                Hand over…
              </Button>
            )}
          </div>
          <FailureNote failure={work.failure} />
        </div>
      </article>
    </li>
  )
}
