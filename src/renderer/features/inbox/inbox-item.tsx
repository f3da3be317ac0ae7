import { CircleCheck, CircleHelp, CircleX } from 'lucide-react'
import { useState, type ReactNode } from 'react'
import { isNews } from '../../../shared/kinds.ts'
import type { InboxItem } from '../../../shared/methods/inbox.ts'
import { revealed } from '../../../shared/text.ts'
import { call } from '../../host/client.ts'
import { useHost } from '../../host/queries.ts'
import { Button } from '../../ui/button.tsx'
import { FailureNote } from '../../ui/failure-note.tsx'
import { Markdown } from '../../ui/markdown.tsx'
import { fromNow } from '../../ui/time.ts'
import { useWork } from '../../ui/use-work.ts'
import { goTo } from '../navigation/index.ts'

export function showItem({ projectId, worktreeId, agentId, groupId, laneId }: InboxItem): void {
  goTo({ projectId, worktreeId, agentId: agentId ?? undefined, groupId, lane: laneId })
}

function ItemIcon({ kind }: InboxItem): ReactNode {
  if (kind === 'finished') return <CircleCheck className="mt-0.5 text-accent" />
  return kind === 'failed' ? (
    <CircleX className="mt-0.5 text-failed" />
  ) : (
    <CircleHelp className="mt-0.5 text-attention" />
  )
}

export function Item({ item, onLeave }: { item: InboxItem; onLeave?: () => void }): ReactNode {
  const project = useHost('projects.list', {}).data?.find(({ id }) => id === item.projectId)
  const [words, setWords] = useState('')
  const work = useWork()
  const answer = (choice: string): void => work.start(() => call('inbox.answer', { id: item.id, choice }))
  const news = isNews(item)
  // All news has one of two titles, so its worktree tells it apart.
  const [heading, ...about] = news
    ? [item.worktree, item.title, item.agent]
    : [item.title, item.agent, item.worktree]
  return (
    <li className="flex gap-2.5 border-t border-line px-4 py-3 first:border-t-0">
      <ItemIcon {...item} />
      <div className="flex min-w-0 flex-1 flex-col gap-2">
        <div>
          <h3 className="line-clamp-2 font-semibold wrap-anywhere">{revealed(heading)}</h3>
          <p className="truncate text-xs text-muted">
            {[...about, project?.name, fromNow(item.createdAt)].filter(Boolean).join(' · ')}
          </p>
        </div>
        {item.detail &&
          (news ? (
            <Markdown text={item.detail} />
          ) : (
            <pre
              tabIndex={0}
              className="max-h-48 overflow-y-auto rounded-lg border border-line bg-raised px-3 py-2 text-xs whitespace-pre-wrap wrap-anywhere select-text"
            >
              {revealed(item.detail)}
            </pre>
          ))}
        {item.note && <p className="text-xs text-muted">{item.note}</p>}
        <div className="flex flex-wrap items-center gap-2">
          {item.choices.map(({ id, label }, index) => (
            <Button
              key={id}
              variant={index === 0 && !news && !item.freeText ? 'primary' : 'plain'}
              className="max-w-full"
              disabled={work.busy}
              onClick={() => answer(id)}
            >
              <span className="truncate">{label}</span>
            </Button>
          ))}
          {item.freeText && (
            <input
              aria-label="Your own answer"
              placeholder="Or your own answer, then Enter"
              className="input min-w-52 flex-1"
              value={words}
              onChange={({ target }) => setWords(target.value)}
              onKeyDown={({ key }) => key === 'Enter' && words.trim() && answer(words)}
            />
          )}
          <Button
            variant={item.choices.length > 0 ? 'link' : 'primary'}
            className={item.choices.length > 0 ? 'ml-auto' : undefined}
            onClick={() => {
              onLeave?.()
              showItem(item)
            }}
          >
            {item.agentId ? 'Open its terminal' : item.groupId ? 'Open the group' : 'Open the worktree'}
          </Button>
        </div>
        <FailureNote failure={work.failure} />
      </div>
    </li>
  )
}
