import type { LucideIcon } from 'lucide-react'
import type { ReactNode } from 'react'
import { classes } from './classes.ts'

export const TONES = {
  muted: 'text-muted',
  good: 'text-accent',
  working: 'text-working',
  attention: 'text-attention',
  failed: 'text-failed',
  merged: 'text-merged',
}
export type Tone = keyof typeof TONES

/** A state always has an icon and a word, never colour alone. */
export interface Status {
  icon: LucideIcon
  word: string
  tone: Tone
  spins?: boolean
}

export function StatusIcon({
  status: { icon: Icon, tone, spins },
  className,
}: {
  status: Status
  className?: string
}): ReactNode {
  return <Icon className={classes(TONES[tone], spins && 'animate-spin', className)} />
}

export function Badge({
  tone = 'muted',
  title,
  children,
}: {
  tone?: Tone
  title?: string
  children: ReactNode
}): ReactNode {
  return (
    <span
      title={title}
      className={classes(
        'inline-flex h-4.5 shrink-0 items-center gap-1 rounded-full border border-line px-1.5 text-[11px] font-normal whitespace-nowrap phone:h-6 phone:px-2 phone:text-xs',
        TONES[tone],
      )}
    >
      {children}
    </span>
  )
}

export function StatusBadge({ status }: { status: Status }): ReactNode {
  return (
    <Badge tone={status.tone}>
      <StatusIcon status={status} className="size-3" />
      {status.word}
    </Badge>
  )
}

export function ProgressBar({ label, value }: { label: string; value: number }): ReactNode {
  const percent = Math.round(value * 100)
  return (
    <div
      role="progressbar"
      aria-label={label}
      aria-valuenow={percent}
      className="h-1 min-w-10 flex-1 overflow-hidden rounded-full bg-line"
    >
      <div className="h-full bg-accent transition-[width]" style={{ width: `${percent}%` }} />
    </div>
  )
}

export function LineCounts({ added, removed }: { added: number; removed: number }): ReactNode {
  return (
    <span className="flex shrink-0 gap-1.5 text-xs tabular-nums">
      <span className="text-accent">+{added}</span>
      <span className="text-failed">−{removed}</span>
    </span>
  )
}
