import { Inbox } from 'lucide-react'
import type { ReactNode } from 'react'
import type { InboxItem } from '../../shared/methods/inbox.ts'
import { useInbox } from '../features/inbox/index.ts'
import { useEveryHost } from '../host/queries.ts'
import { Empty } from '../ui/empty.tsx'
import { InboxCard } from './inbox-card.tsx'
import { ListHeading, TabScreen } from './screen.tsx'

function Cards({ title, items, linked }: { title: string; items: InboxItem[]; linked?: string }): ReactNode {
  if (items.length === 0) return null
  return (
    <>
      <ListHeading>{title}</ListHeading>
      <ul aria-label={title} className="mb-3 flex flex-col gap-2.5">
        {items.map((item) => (
          <InboxCard key={item.id} item={item} isLinked={item.id === linked} />
        ))}
      </ul>
    </>
  )
}

export function InboxScreen({ part: linked }: { part?: string }): ReactNode {
  const { questions, news } = useInbox()
  const isGone = useEveryHost('inbox.list', {}).every(({ data }) => data?.every(({ id }) => id !== linked))
  return (
    <TabScreen title="Inbox">
      {linked && isGone && (
        <p role="status" className="px-1 pb-2 text-xs text-muted">
          What the notification told of no longer waits.
        </p>
      )}
      <Cards title="Needs you" items={questions} linked={linked} />
      <Cards title="Not looked at yet" items={news} linked={linked} />
      {questions.length + news.length === 0 && (
        <Empty
          icon={Inbox}
          title="Nothing waits for you"
          hint="Prompts, questions and finished work from every project arrive here."
        />
      )}
    </TabScreen>
  )
}
