import { LoaderCircle, type LucideIcon } from 'lucide-react'
import type { ComponentProps, ReactNode } from 'react'
import { classes } from './classes.ts'
import { isStrayClick } from './stray-clicks.ts'

const VARIANTS = {
  plain: 'h-7.5 phone:h-11 phone:px-3.5 border border-line bg-raised px-2.5 enabled:hover:bg-line/70',
  primary:
    'h-7.5 phone:h-11 phone:px-4 bg-accent px-3 font-semibold text-on-accent enabled:hover:brightness-110 focus-visible:outline-text',
  danger:
    'h-7.5 phone:h-11 phone:px-3.5 border border-failed/50 px-2.5 text-failed enabled:hover:bg-failed/10',
  link: 'text-xs text-accent enabled:hover:underline focus-visible:outline-offset-2 phone:-my-2 phone:min-h-10',
}
export type ButtonVariant = keyof typeof VARIANTS

interface ButtonProps extends ComponentProps<'button'> {
  variant?: ButtonVariant
  icon?: LucideIcon
  busy?: boolean
}

export function Button({
  variant = 'plain',
  icon: Icon,
  busy,
  disabled,
  className,
  children,
  ...rest
}: ButtonProps): ReactNode {
  return (
    <button
      type="button"
      disabled={disabled || busy}
      className={classes(
        'inline-flex shrink-0 items-center justify-center gap-1.5 rounded-lg whitespace-nowrap disabled:opacity-55',
        VARIANTS[variant],
        className,
      )}
      onClickCapture={(event) => {
        if (!isStrayClick(event)) return
        event.preventDefault()
        event.stopPropagation()
      }}
      {...rest}
    >
      {busy ? <LoaderCircle className="animate-spin" /> : Icon && <Icon />}
      {children}
    </button>
  )
}

interface IconButtonProps extends ComponentProps<'button'> {
  icon: LucideIcon
  label: string
}

export function IconButton({ icon: Icon, label, className, ...rest }: IconButtonProps): ReactNode {
  return (
    <button
      type="button"
      aria-label={label}
      title={label}
      className={classes(
        'inline-flex size-6 phone:size-10 shrink-0 items-center justify-center rounded-md text-muted enabled:hover:bg-line/70 enabled:hover:text-text disabled:opacity-40 aria-pressed:text-accent',
        className,
      )}
      {...rest}
    >
      <Icon />
    </button>
  )
}
