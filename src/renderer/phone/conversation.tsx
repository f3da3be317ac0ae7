import { useEffect, useLayoutEffect, useRef, type ReactNode } from 'react'
import type { Agent } from '../../shared/methods/agents.ts'
import { count, revealed } from '../../shared/text.ts'
import { isAtWork, statusOf, useSeen } from '../features/agents/index.ts'
import { useInbox } from '../features/inbox/index.ts'
import { useHost } from '../host/queries.ts'
import { FailureNote } from '../ui/failure-note.tsx'
import { Markdown } from '../ui/markdown.tsx'
import { StatusIcon } from '../ui/status.tsx'
import { InboxCard } from './inbox-card.tsx'

/** The host tells of a change of state, but not of each word. */
const READ_EVERY_MS = 2000
/** Whoever is this near the end is following it. */
const NEAR_END_PX = 80

function Said({ text, note }: { text: string; note?: string }): ReactNode {
  return (
    <div className="ml-8 self-end rounded-2xl rounded-br-md bg-line/60 px-3.5 py-2">
      <p className="whitespace-pre-wrap wrap-anywhere select-text">{revealed(text.trim())}</p>
      {note && <p className="text-xs text-muted">{note}</p>}
    </div>
  )
}

export function Conversation({ agent }: { agent: Agent }): ReactNode {
  const { data, error, refetch } = useHost('agents.conversation', { agentId: agent.id })
  const { questions } = useInbox(({ agentId }) => agentId === agent.id)
  const scroller = useRef<HTMLDivElement>(null)
  const isFollowing = useRef(true)
  const isBusy = isAtWork(agent)
  useSeen(agent, true)
  useEffect(() => {
    if (!isBusy) return
    const timer = setInterval(() => document.hidden || refetch({ cancelRefetch: false }), READ_EVERY_MS)
    return () => clearInterval(timer)
  }, [isBusy, refetch])
  useLayoutEffect(() => {
    const view = scroller.current!
    const sizes = new ResizeObserver(() => isFollowing.current && view.scrollTo(0, view.scrollHeight))
    for (const element of [view, view.firstElementChild!]) sizes.observe(element)
    return () => sizes.disconnect()
  }, [])

  const status = statusOf(agent)
  return (
    <div
      ref={scroller}
      role="log"
      aria-label="Conversation"
      tabIndex={0}
      className="min-h-0 flex-1 overflow-y-auto outline-none"
      onScroll={({ currentTarget: { scrollHeight, scrollTop, clientHeight } }) => {
        isFollowing.current = scrollHeight - scrollTop - clientHeight < NEAR_END_PX
      }}
    >
      <div className="flex flex-col gap-3.5 p-3.5">
        <FailureNote failure={error} />
        {data && data.leftOut > 0 && (
          <p className="text-center text-xs text-muted">{count(data.leftOut, 'earlier message')} left out</p>
        )}
        {data?.exchanges.map(({ by, text }, index) =>
          by === 'user' ? (
            <Said key={data.leftOut + index} text={text} />
          ) : (
            <Markdown key={data.leftOut + index} text={text} />
          ),
        )}
        {data?.output && (
          <figure className="rounded-lg border border-line bg-raised px-3 py-2">
            <figcaption className="pb-1 text-xs text-muted">The end of its terminal</figcaption>
            <pre className="text-xs whitespace-pre-wrap wrap-anywhere select-text">
              {revealed(data.output)}
            </pre>
          </figure>
        )}
        {data?.waiting.map((text, index) => (
          <Said key={index} text={text} note="It gets this once it is free." />
        ))}
        {questions.length > 0 ? (
          <ul aria-label="Needs you" className="flex flex-col gap-2.5">
            {questions.map((item) => (
              <InboxCard key={item.id} item={item} atHome />
            ))}
          </ul>
        ) : (
          isBusy && (
            <p className="flex gap-2 text-xs text-muted wrap-anywhere">
              <StatusIcon status={status} />
              {revealed(agent.detail) || status.word}
            </p>
          )
        )}
      </div>
    </div>
  )
}
