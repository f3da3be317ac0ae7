import type { LucideIcon } from 'lucide-react'
import type { ReactNode } from 'react'
import { CodeSpans } from './code-spans.tsx'

export function Empty({
  icon: Icon,
  title,
  hint,
  children,
}: {
  icon: LucideIcon
  title: string
  hint?: ReactNode
  children?: ReactNode
}): ReactNode {
  return (
    <div className="flex size-full min-h-0 flex-1 flex-col items-center justify-center-safe overflow-y-auto p-5 text-center">
      <Icon className="mb-2.5 size-6 text-muted" strokeWidth={1.5} />
      <p className="font-semibold">{title}</p>
      {hint && (
        <p className="mt-0.5 max-w-sm text-muted wrap-anywhere">
          {typeof hint === 'string' ? <CodeSpans text={hint} /> : hint}
        </p>
      )}
      {children && <div className="mt-4 flex w-full max-w-md flex-wrap justify-center gap-2">{children}</div>}
    </div>
  )
}
