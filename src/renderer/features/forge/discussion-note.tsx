import { CircleCheck, SquareArrowOutUpRight } from 'lucide-react'
import { useRef, useState, type ReactNode } from 'react'
import type { Discussion, Remark } from '../../../shared/methods/forge.ts'
import { placeOf } from '../../../shared/pull-requests.ts'
import { firstLine } from '../../../shared/text.ts'
import { call, desktop } from '../../host/client.ts'
import { boardKey, useView } from '../../host/views.ts'
import { Button, IconButton } from '../../ui/button.tsx'
import { FailureNote } from '../../ui/failure-note.tsx'
import { Badge } from '../../ui/status.tsx'
import { fromNow } from '../../ui/time.ts'
import { attempt } from '../../ui/toast.ts'
import { useWork } from '../../ui/use-work.ts'
import { ReplyBox } from './reply-box.tsx'
import { sendDiscussions, useWasSent } from './sent-discussions.ts'

const SETTLED: Record<Discussion['kind'], string> = {
  thread: 'Resolved',
  review: 'Outdated',
  comment: 'Hidden',
}

interface DiscussionNoteProps {
  worktreeId: string
  discussion: Discussion
  /** Away from its line, it says where it was made. */
  showsPlace: boolean
  /** Among others that are sent together, it has no button of its own for that. */
  sendsItself: boolean
}

function Said({ remark: { author, body, at } }: { remark: Remark }): ReactNode {
  return (
    <div>
      <p className="truncate text-xs text-muted">
        <span className="font-semibold text-text">{author}</span>
        {at > 0 && ` · ${fromNow(at)}`}
      </p>
      <p className="whitespace-pre-wrap wrap-anywhere select-text">{body}</p>
    </div>
  )
}

/** What was said at one place on the pull request, with the ways to answer it. */
export function DiscussionNote({
  worktreeId,
  discussion,
  showsPlace,
  sendsItself,
}: DiscussionNoteProps): ReactNode {
  const { id, kind, url, place, resolved, remarks, cannotReply, cannotResolve } = discussion
  const [draft, setDraft] = useView(boardKey(worktreeId, 'reply', id))
  const [replying, setReplying] = useState(false)
  const [unfolded, setUnfolded] = useState(false)
  const wasSent = useWasSent(worktreeId)(discussion)
  const frame = useRef<HTMLElement>(null)
  const work = useWork()
  const folded = resolved && !unfolded && !replying && !draft
  const limits = [cannotReply, cannotResolve].filter(Boolean).join(' ')
  function closeReply(): void {
    frame.current?.focus({ preventScroll: true })
    setDraft('')
    setReplying(false)
  }
  function toggleResolved(): void {
    setUnfolded(false)
    work.start(() => call('forge.resolve', { worktreeId, discussionId: id, resolved: !resolved }))
  }

  return (
    <article
      ref={frame}
      tabIndex={-1}
      aria-label={placeOf(discussion)}
      className="flex min-w-0 flex-1 flex-col gap-1.5 rounded-lg border border-line bg-card px-2.5 py-1.5 outline-none"
    >
      {showsPlace && (
        <p title={placeOf(discussion)} className="truncate text-xs text-muted">
          {placeOf(discussion)}
        </p>
      )}
      {resolved && (
        <div className="flex items-center gap-1.5 text-xs text-muted">
          <CircleCheck />
          <span className="min-w-0 flex-1 truncate">
            {SETTLED[kind]}
            {folded && ` · ${remarks[0]?.author}: ${firstLine(remarks[0]?.body ?? '')}`}
          </span>
          <Button variant="link" aria-expanded={!folded} onClick={() => setUnfolded(folded)}>
            {folded ? 'Show' : 'Hide'}
          </Button>
        </div>
      )}
      {!folded && (
        <>
          {showsPlace && place?.code && (
            <code className="truncate rounded-md bg-raised px-2 py-1 font-mono text-xs">{place.code}</code>
          )}
          {remarks.map((remark, index) => (
            <Said key={index} remark={remark} />
          ))}
          <FailureNote failure={work.failure} onDismiss={work.dismiss} />
          {replying || draft ? (
            <ReplyBox
              worktreeId={worktreeId}
              discussion={discussion}
              text={draft}
              takesFocus={replying}
              onChange={setDraft}
              onClose={closeReply}
            />
          ) : (
            <div className="flex items-center gap-3">
              {!cannotReply && (
                <Button variant="link" onClick={() => setReplying(true)}>
                  Reply
                </Button>
              )}
              {kind === 'thread' && !cannotResolve && (
                <Button variant="link" busy={work.busy} onClick={toggleResolved}>
                  {resolved ? 'Reopen' : 'Resolve'}
                </Button>
              )}
              {sendsItself && (
                <Button
                  variant="link"
                  onClick={() => attempt(() => sendDiscussions(worktreeId, [discussion]))}
                >
                  Send to agent
                </Button>
              )}
              {wasSent && <Badge title="The agent has been given this">Sent</Badge>}
              <span className="min-w-0 flex-1 text-right text-xs text-muted">{limits}</span>
              <IconButton
                icon={SquareArrowOutUpRight}
                label="Open this comment in the browser"
                className="-mr-1.5 -ml-2"
                onClick={() => attempt(() => desktop.openLink(url))}
              />
            </div>
          )}
        </>
      )}
    </article>
  )
}
