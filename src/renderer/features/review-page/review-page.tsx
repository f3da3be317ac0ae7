import { ClipboardCheck, Hourglass } from 'lucide-react'
import { useEffect, useRef, useState, type MouseEvent, type ReactNode } from 'react'
import { memberIds } from '../../../shared/members.ts'
import type { Evidence } from '../../../shared/methods/evidence.ts'
import { count } from '../../../shared/text.ts'
import { isDialogOpen } from '../../ui/dialog.tsx'
import { Empty } from '../../ui/empty.tsx'
import { onKeys } from '../../ui/keys.ts'
import { AutomationOffer, openReview, useToReview } from '../evidence/index.ts'
import { openPage, usePage } from '../navigation/index.ts'
import { Detail, type Keyed } from './detail.tsx'
import { Queue } from './queue.tsx'
import { useEverywhere } from './use-everywhere.ts'

export function ReviewCount(): ReactNode {
  const waiting = useToReview()?.length
  if (!waiting) return null
  return (
    <span
      role="status"
      aria-label={`${count(waiting, 'worktree')} to review`}
      className="pointer-events-none absolute -top-0.5 -right-0.5 min-w-4 rounded-full bg-line px-1 text-center text-[10px] leading-4"
    >
      {waiting}
    </span>
  )
}

export function ReviewPage(): ReactNode {
  const queue = useToReview()
  const everywhere = useEverywhere()
  const chosenId = usePage(({ part }) => part)
  const frame = useRef<HTMLDivElement>(null)
  const detail = useRef<Keyed>(null)
  // Results arrive all the time, and must not move a row from under the pointer.
  const [heldOrder, holdOrder] = useState<string[]>([])
  const placeOf = ({ worktreeId }: Evidence): number => [...heldOrder, worktreeId].indexOf(worktreeId)
  const rows = (queue ?? []).toSorted((first, second) => placeOf(first) - placeOf(second))
  // The one that is shown stays, whatever happens to its place in the list, until the user moves on.
  const shown = everywhere.find(chosenId) ?? everywhere.find(rows[0]?.worktreeId)
  const shownId = shown?.worktree.id
  useEffect(() => {
    if (shownId && shownId !== chosenId && everywhere.isKnown) openReview(shownId)
  }, [shownId, chosenId, everywhere.isKnown])
  useEffect(() => {
    if (!isDialogOpen()) frame.current?.focus()
  }, [shownId])

  const index = rows.findIndex(({ worktreeId }) => shown && memberIds(shown.worktree).includes(worktreeId))
  function show(next: Evidence | undefined): void {
    if (next) openReview(next.worktreeId)
  }
  /** After a decision, unless the user has gone elsewhere meanwhile. */
  function moveOn(): void {
    if (usePage.getState().part === shownId)
      openPage('review', (rows[index + 1] ?? rows[index - 1])?.worktreeId)
  }
  const [next, previous] = [() => show(rows[index + 1]), () => show(rows[index - 1])]
  const ownKeys = onKeys({ ArrowDown: next, ArrowUp: previous, J: next, K: previous })
  /** A button may go once it is pressed, and the keys should work on. */
  function takeFocusBack({ detail: clicks, target }: MouseEvent): void {
    const isPlainButton = target instanceof Element && target.closest('button:not([aria-haspopup])')
    if (clicks > 0 && isPlainButton && document.activeElement === isPlainButton && !isDialogOpen())
      frame.current?.focus()
  }

  if (!shown && (queue === undefined || !everywhere.isKnown))
    return (
      <div role="status" className="h-full rounded-card border border-line bg-card">
        <Empty icon={Hourglass} title="Reading the finished worktrees" />
      </div>
    )
  if (!shown)
    return (
      <div className="h-full rounded-card border border-line bg-card">
        <Empty
          icon={ClipboardCheck}
          title="Nothing to review"
          hint="When an agent finishes, its worktree comes here with the evidence that its change works."
        />
      </div>
    )
  const siblings = rows.filter(({ projectId }) => projectId === shown.project.id)
  return (
    <div
      ref={frame}
      tabIndex={-1}
      className="flex h-full flex-col gap-2 outline-none"
      onClick={takeFocusBack}
      onKeyDown={(event) => {
        // A menu that was opened from here has keys of its own, and a scrolled log its arrows.
        const target = event.target as HTMLElement
        if (!event.currentTarget.contains(target) || target.matches('[role=log], [aria-haspopup], input'))
          return
        ownKeys(event)
        if (!event.defaultPrevented) detail.current?.onKeyDown(event)
      }}
    >
      {siblings.some(({ hasChecks }) => hasChecks) && (
        <AutomationOffer project={shown.project} waiting={siblings.map(({ worktreeId }) => worktreeId)} />
      )}
      <div className="flex min-h-0 flex-1 gap-2">
        <Queue
          rows={rows}
          everywhere={everywhere}
          shown={shown}
          isKnown={queue !== undefined}
          onPointed={(isPointedAt) => holdOrder(isPointedAt ? rows.map(({ worktreeId }) => worktreeId) : [])}
        />
        <Detail key={shownId} ref={detail} {...shown} onDecided={moveOn} />
      </div>
    </div>
  )
}
