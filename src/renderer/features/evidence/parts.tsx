import { ChevronDown, ChevronRight } from 'lucide-react'
import { useState, type ReactNode } from 'react'
import { StatusIcon, type Status } from '../../ui/status.tsx'

/** One part of the evidence, with its buttons beside the heading. */
export function Part({
  title,
  actions,
  children,
}: {
  title: string
  actions?: ReactNode
  children: ReactNode
}): ReactNode {
  return (
    <section
      aria-label={title}
      className="flex flex-col gap-1.5 border-b border-line px-3.5 py-2.5 last:border-b-0"
    >
      <div className="flex items-center gap-3.5">
        <h3 className="flex-1 text-xs font-medium text-muted">{title}</h3>
        {actions}
      </div>
      {children}
    </section>
  )
}

interface FindingProps {
  status: Omit<Status, 'word'>
  note?: ReactNode
  /** What it opens to. */
  details?: ReactNode
  startsOpen?: boolean
  children: ReactNode
}

export function Finding({ status, note, details, startsOpen = false, children }: FindingProps): ReactNode {
  const [isOpen, setOpen] = useState(startsOpen)
  const Chevron = isOpen ? ChevronDown : ChevronRight
  const line = (
    <>
      <StatusIcon status={{ ...status, word: '' }} className="mt-0.5" />
      <span className="min-w-0 flex-1 wrap-anywhere">{children}</span>
      {note && <span className="mt-px shrink-0 text-xs text-muted tabular-nums">{note}</span>}
    </>
  )
  if (!details) return <div className="flex gap-2 select-text">{line}</div>
  return (
    <div className="flex flex-col gap-1.5">
      <button
        type="button"
        aria-expanded={isOpen}
        className="-mx-1 flex gap-2 rounded-md px-1 text-left hover:bg-raised"
        onClick={() => setOpen(!isOpen)}
      >
        {line}
        <Chevron className="mt-0.5 text-muted" />
      </button>
      {isOpen && details}
    </div>
  )
}
