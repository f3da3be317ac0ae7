import { CircleCheck, CircleHelp, CircleX, Hourglass, Info } from 'lucide-react'
import type { ReactNode } from 'react'

const ICONS: Record<string, ReactNode> = {
  finished: <CircleCheck className="mt-0.5 text-accent" />,
  failed: <CircleX className="mt-0.5 text-failed" />,
  limit: <Hourglass className="mt-0.5 text-attention" />,
  news: <Info className="mt-0.5 text-muted" />,
  resuming: <Hourglass className="mt-0.5 text-muted" />,
}

export function ItemIcon({ kind }: { kind: string }): ReactNode {
  return ICONS[kind] ?? <CircleHelp className="mt-0.5 text-attention" />
}
