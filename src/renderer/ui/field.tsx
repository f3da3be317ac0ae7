import type { ReactNode } from 'react'
import { classes } from './classes.ts'

/** One row of a settings page: what it is on the left, its control on the right. */
export function Field({
  label,
  hint,
  children,
}: {
  label: string
  hint?: ReactNode
  children?: ReactNode
}): ReactNode {
  return (
    <div className="flex min-h-11 items-center gap-3 border-b border-line py-2.5">
      <div className="min-w-0 flex-1 pr-3 wrap-anywhere">
        <div className="font-medium">{label}</div>
        {hint && <div className="text-xs text-muted select-text">{hint}</div>}
      </div>
      {children}
    </div>
  )
}

export function Section({
  title,
  hint,
  children,
}: {
  title: string
  hint?: ReactNode
  children: ReactNode
}): ReactNode {
  return (
    <section aria-label={title} className="mt-7">
      <h2 className="font-semibold">{title}</h2>
      {hint && <p className="text-xs text-muted">{hint}</p>}
      <div className="mt-2">{children}</div>
    </section>
  )
}

/** The body of a full page: a heading, the page's own buttons beside it, and its scrolling content. */
export function PageBody({
  title,
  summary,
  actions,
  wide,
  children,
}: {
  /** For tables, which use all the width. */
  wide?: boolean
  title: string
  summary: ReactNode
  actions?: ReactNode
  children?: ReactNode
}): ReactNode {
  return (
    <div className="flex h-full min-w-0 flex-1 flex-col rounded-card border border-line bg-card">
      <header className={classes('flex items-center gap-2 px-9 pt-7 pb-3', !wide && 'max-w-4xl')}>
        <div className="min-w-0 flex-1">
          <h1 className="text-lg font-semibold">{title}</h1>
          <p className="text-muted">{summary}</p>
        </div>
        {actions}
      </header>
      <div tabIndex={0} className="relative flex-1 overflow-y-auto outline-none">
        <div className={classes('px-9 pb-9', !wide && 'max-w-4xl')}>{children}</div>
      </div>
    </div>
  )
}
