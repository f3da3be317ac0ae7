import { CircleX, X } from 'lucide-react'
import type { ReactNode } from 'react'
import { toFailure } from '../../shared/errors.ts'
import type { Failure } from '../../shared/failure.ts'
import { Button, IconButton } from './button.tsx'
import { classes } from './classes.ts'
import { CodeSpans } from './code-spans.tsx'
import type { Action } from './menu.tsx'
import { attempt } from './toast.ts'

interface FailureNoteProps {
  failure: Failure | Error | null | undefined
  actions?: Action[]
  onDismiss?: () => void
  className?: string
}

/** An error where it happened: what went wrong, what to do, and buttons that do it. */
export function FailureNote({ failure, actions = [], onDismiss, className }: FailureNoteProps): ReactNode {
  if (!failure) return null
  const { message, hint } = failure instanceof Error ? toFailure(failure) : failure
  return (
    <div
      role="alert"
      className={classes(
        'flex shrink-0 gap-2.5 rounded-lg border border-failed/40 bg-failed/5 p-3 text-left',
        className,
      )}
    >
      <CircleX className="mt-0.5 text-failed" />
      <div className="min-w-0 flex-1 wrap-anywhere select-text">
        <p
          tabIndex={message.includes('\n') ? 0 : undefined}
          className="max-h-40 overflow-y-auto whitespace-pre-wrap"
        >
          <CodeSpans text={message} />
        </p>
        <p className="text-muted">
          <CodeSpans text={hint} />
        </p>
        {actions.length > 0 && (
          <div className="mt-2 flex flex-wrap gap-2">
            {actions.map(({ label, icon, run }) => (
              <Button key={label} icon={icon} onClick={() => attempt(run)}>
                {label}
              </Button>
            ))}
          </div>
        )}
      </div>
      {onDismiss && <IconButton icon={X} label="Dismiss" className="-m-1" onClick={onDismiss} />}
    </div>
  )
}
