import type { ReactNode } from 'react'
import { classes } from './classes.ts'

/** What a program printed. */
export function Log({
  text,
  className,
  ref,
}: {
  text: string
  className?: string
  ref?: (element: HTMLElement | null) => void
}): ReactNode {
  return (
    // Reversed, so that it starts scrolled to its end.
    <div
      ref={ref}
      role="log"
      aria-label="Output"
      tabIndex={0}
      className={classes(
        'flex max-h-48 shrink-0 flex-col-reverse overflow-y-auto rounded-lg bg-raised px-2.5 py-2',
        className,
      )}
    >
      <pre className="text-xs whitespace-pre-wrap wrap-anywhere select-text">{text}</pre>
    </div>
  )
}
