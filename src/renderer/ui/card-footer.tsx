import type { ReactNode } from 'react'
import { CodeSpans } from './code-spans.tsx'
import { StatusIcon, type Status } from './status.tsx'

/** The `ref` of a footer's details, which in a low card open below the fold. */
export function reveal(details: HTMLElement | null): void {
  details?.scrollIntoView({ block: 'nearest' })
}

/** A line at the foot of a card: what has happened, and buttons for what to do about it. */
export function CardFooter({
  status,
  detail,
  children,
}: {
  status: Status
  detail?: string
  children?: ReactNode
}): ReactNode {
  const text = detail ? `${status.word} · ${detail}` : status.word
  return (
    <div
      data-footer
      className="flex min-h-9 shrink-0 items-center gap-2 border-t border-line px-3 py-1.5 text-xs phone:flex-wrap phone:justify-end phone:gap-x-3 phone:py-2.5"
    >
      <StatusIcon status={status} />
      <span title={text} className="line-clamp-3 min-w-0 flex-1 phone:basis-48 wrap-anywhere">
        <CodeSpans text={text} />
      </span>
      {children}
    </div>
  )
}
