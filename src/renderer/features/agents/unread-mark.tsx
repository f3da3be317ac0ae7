import type { ReactNode } from 'react'
import { classes } from '../../ui/classes.ts'

export function UnreadMark({ failed, className }: { failed: boolean; className?: string }): ReactNode {
  return (
    <span
      role="img"
      aria-label="Unread"
      title="Not looked at yet"
      className={classes('size-2 shrink-0 rounded-full', failed ? 'bg-failed' : 'bg-accent', className)}
    />
  )
}
