import { ChevronLeft, ChevronRight, CircleDot, GitPullRequestArrow, LoaderCircle } from 'lucide-react'
import { useEffect, useState, type ReactNode } from 'react'
import { hasCode } from '../../../shared/errors.ts'
import type { Ticket, TicketKind } from '../../../shared/methods/forge.ts'
import { useHost } from '../../host/queries.ts'
import { IconButton } from '../../ui/button.tsx'
import { FailureNote } from '../../ui/failure-note.tsx'
import { Badge } from '../../ui/status.tsx'

/** A forge allows few searches a minute, so one waits for a pause in the typing. */
const TYPING_PAUSE_MS = 350

interface TicketListProps {
  projectId: string
  kind: TicketKind
  busy: boolean
  hasWorktree: (ticket: Ticket) => boolean
  onPick: (ticket: Ticket) => void
  onSignIn: () => void
}

export function TicketList({
  projectId,
  kind,
  busy,
  hasWorktree,
  onPick,
  onSignIn,
}: TicketListProps): ReactNode {
  const [typed, setTyped] = useState('')
  const [search, setSearch] = useState({ query: '', page: 1 })
  const [wanted, setWanted] = useState(0)
  const { data, error, isFetching, refetch } = useHost(
    'tickets.search',
    { projectId, kind, ...search },
    { keepPrevious: true },
  )
  useEffect(() => {
    const timer = setTimeout(
      () => setSearch((now) => (now.query === typed ? now : { query: typed, page: 1 })),
      TYPING_PAUSE_MS,
    )
    return () => clearTimeout(timer)
  }, [typed])
  const tickets = data?.tickets ?? []
  const current = Math.min(wanted, tickets.length - 1)
  const noun = kind === 'issue' ? 'issues' : 'pull requests'
  const stale = isFetching || typed !== search.query

  return (
    <div className="flex shrink-0 flex-col gap-2">
      <div className="flex items-center gap-1">
        <input
          role="combobox"
          aria-label={`Search ${noun}`}
          aria-expanded
          aria-controls="tickets"
          aria-activedescendant={tickets[current] ? `ticket-${current}` : undefined}
          placeholder={`Search open ${noun}, or paste a link or number`}
          autoFocus
          maxLength={250}
          className="input mr-1 flex-1"
          value={typed}
          onChange={({ target }) => {
            setTyped(target.value)
            setWanted(0)
          }}
          onKeyDown={(event) => {
            const step = { ArrowDown: 1, ArrowUp: -1 }[event.key]
            if (!step && event.key !== 'Enter') return
            event.preventDefault()
            const ticket = tickets[current + (step ?? 0)]
            if (ticket && step) {
              setWanted(current + step)
              document.getElementById(`ticket-${current + step}`)?.scrollIntoView({ block: 'nearest' })
            } else if (ticket && !stale) onPick(ticket)
          }}
        />
        <IconButton
          icon={ChevronLeft}
          label="Previous page"
          disabled={search.page === 1}
          onClick={() => setSearch({ ...search, page: search.page - 1 })}
        />
        <span className="flex w-5 justify-center text-xs text-muted tabular-nums">
          {stale || busy ? <LoaderCircle className="animate-spin" /> : search.page}
        </span>
        <IconButton
          icon={ChevronRight}
          label="Next page"
          disabled={!data?.more || stale}
          onClick={() => setSearch({ ...search, page: search.page + 1 })}
        />
      </div>
      <div key={search.page} tabIndex={-1} className="h-56 overflow-y-auto rounded-lg border border-line p-1">
        <div id="tickets" role="listbox" aria-label={`Open ${noun}`}>
          {tickets.map((ticket, index) => (
            <div
              key={ticket.number}
              id={`ticket-${index}`}
              role="option"
              aria-selected={index === current}
              className="flex h-8 items-center gap-2 rounded-md px-2 aria-selected:bg-line/70"
              onPointerMove={() => setWanted(index)}
              onClick={() => onPick(ticket)}
            >
              {ticket.kind === 'issue' ? (
                <CircleDot className="text-accent" />
              ) : (
                <GitPullRequestArrow className="text-accent" />
              )}
              <span className="text-muted tabular-nums">#{ticket.number}</span>
              <span className="min-w-0 flex-1 truncate">{ticket.title}</span>
              {hasWorktree(ticket) && <Badge>Open its worktree</Badge>}
              <span className="max-w-32 truncate text-xs text-muted">{ticket.author}</span>
            </div>
          ))}
        </div>
        {data && tickets.length === 0 && (
          <p className="p-6 text-center text-muted">
            {data.more ? `No ${noun} on this page.` : `No open ${noun} match.`}
          </p>
        )}
        <FailureNote
          className="m-2"
          failure={error}
          actions={[
            hasCode(error, 'signed-out', 'forge-unauthorized')
              ? { label: 'Sign in', run: onSignIn }
              : { label: 'Try again', run: refetch },
          ]}
        />
      </div>
    </div>
  )
}
