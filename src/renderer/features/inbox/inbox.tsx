import { ArrowRightToLine, Inbox, X } from 'lucide-react'
import { useRef, type ReactNode } from 'react'
import { isSpinneysRequest } from '../../../shared/kinds.ts'
import { on } from '../../host/client.ts'
import { machineOf } from '../../host/places.ts'
import { Button, IconButton } from '../../ui/button.tsx'
import { DialogFrame, showDialog } from '../../ui/dialog.tsx'
import { Empty } from '../../ui/empty.tsx'
import { attempt, toast } from '../../ui/toast.ts'
import { AgentQueue } from '../agents/index.ts'
import { keysFor, useCommands } from '../commands/index.ts'
import { LinkNotices } from '../machines/index.ts'
import { Item, showItem } from './inbox-item.tsx'
import { useInbox } from './use-inbox.ts'

const HEADING = 'flex h-8 items-center justify-between border-y border-line bg-raised px-4 text-xs text-muted'

function InboxDialog({ close }: { close: () => void }): ReactNode {
  const { questions, news } = useInbox()
  const seeable = news.filter(({ choices }) => choices.some(({ id }) => id === 'seen'))
  const seeAll = (): Promise<unknown> =>
    Promise.all(
      seeable.map((item) => on(machineOf(item)).call('inbox.answer', { id: item.id, choice: 'seen' })),
    )
  return (
    <DialogFrame label="Inbox" wide>
      <div className="flex items-center justify-between px-4 py-3">
        <h2 className="text-[15px] font-semibold">Inbox</h2>
        <IconButton icon={X} label="Close the inbox" onClick={close} />
      </div>
      <LinkNotices className="mx-4 mb-3" />
      <div className="min-h-0 overflow-y-auto rounded-b-xl">
        {questions.length > 0 && (
          <>
            <p className={HEADING}>Needs you</p>
            <ul aria-label="Needs you">
              {questions.map((item) => (
                <Item key={item.id} item={item} onLeave={close} />
              ))}
            </ul>
          </>
        )}
        {news.length > 0 && (
          <>
            <p className={HEADING}>
              Not looked at yet
              {seeable.length > 0 && (
                <Button variant="link" onClick={() => attempt(seeAll)}>
                  Mark all as seen
                </Button>
              )}
            </p>
            <ul aria-label="Not looked at yet">
              {news.map((item) => (
                <Item key={item.id} item={item} onLeave={close} />
              ))}
            </ul>
          </>
        )}
        {questions.length + news.length === 0 && (
          <div className="pb-6">
            <Empty
              icon={Inbox}
              title="Nothing waits for you"
              hint="Prompts, questions and finished work from every project arrive here."
            />
          </div>
        )}
        <AgentQueue className="border-t border-line" />
      </div>
    </DialogFrame>
  )
}

export function openInbox(): Promise<unknown> {
  return showDialog((close) => <InboxDialog close={() => close()} />)
}

export function InboxButton(): ReactNode {
  const { questions, news } = useInbox()
  const lastShown = useRef<string>(undefined)

  function showNext(): unknown {
    const items = questions.length > 0 ? questions : news
    const next = items[(items.findIndex(({ id }) => id === lastShown.current) + 1) % items.length]
    if (!next) return toast('Nothing waits for you')
    lastShown.current = next.id
    showItem(next)
    // With no agent there is no card to show it.
    return isSpinneysRequest(next) && !next.agentId && openInbox()
  }
  useCommands([
    { id: 'inbox.open', label: 'Inbox', icon: Inbox, run: openInbox },
    { id: 'agent.next', label: 'Next agent that needs me', icon: ArrowRightToLine, run: showNext },
  ])

  const summary =
    questions.length > 0
      ? `${questions.length} ${questions.length === 1 ? 'needs' : 'need'} you`
      : news.length > 0 && `${news.length} new`
  return (
    <Button
      aria-label={summary ? `Inbox: ${summary}` : 'Inbox'}
      title={`Inbox (${keysFor('inbox.open')})`}
      onClick={() => void openInbox()}
    >
      <Inbox className={questions.length > 0 ? 'text-attention' : summary ? 'text-accent' : 'text-muted'} />
      {summary}
    </Button>
  )
}
