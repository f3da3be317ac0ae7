import { CircleCheck, CircleHelp, CircleX, ClipboardPaste, Clock, LoaderCircle } from 'lucide-react'
import type { ReactNode } from 'react'
import type { Agent } from '../../../shared/methods/agents.ts'
import { describeReceipt, type Receipt } from '../../../shared/send-message.ts'
import { CodeSpans } from '../../ui/code-spans.tsx'
import { StatusBadge, type Status } from '../../ui/status.tsx'
import { Checkbox } from '../../ui/toggles.tsx'
import { statusOf, useWorktreeOf } from '../agents/index.ts'
import { useReceipts } from './broadcasts.ts'

const DELIVERIES: Record<Receipt['delivery'] | 'on-its-way', Status> = {
  'on-its-way': { icon: LoaderCircle, word: 'Sent once it is free', tone: 'working', spins: true },
  delivered: { icon: CircleCheck, word: 'Delivered', tone: 'good' },
  pasted: { icon: ClipboardPaste, word: 'Press Enter in its card', tone: 'attention' },
  queued: { icon: Clock, word: 'Queued', tone: 'muted' },
  failed: { icon: CircleX, word: 'Not delivered', tone: 'failed' },
  unknown: { icon: CircleHelp, word: 'Not known', tone: 'attention' },
}

export function Recipient({
  agent,
  ticked,
  onTick,
}: {
  agent: Agent
  ticked: boolean
  onTick: (ticked: boolean) => void
}): ReactNode {
  const title = useWorktreeOf(agent)?.title ?? ''
  const receipt = useReceipts((all) => all[agent.id])
  const delivery = typeof receipt === 'object' ? receipt.delivery : receipt
  return (
    <li className="border-t border-line px-3 py-2">
      <div className="flex items-center gap-2">
        <Checkbox hideLabel label={`${agent.label} in ${title}`} checked={ticked} onChange={onTick} />
        <span className="flex min-w-0 flex-1 items-baseline gap-2" onClick={() => onTick(!ticked)}>
          <span className="truncate">{title}</span>
          <span className="shrink-0 text-xs text-muted">{agent.label}</span>
        </span>
        {delivery && <StatusBadge status={DELIVERIES[delivery]} />}
        <StatusBadge status={statusOf(agent)} />
      </div>
      {typeof receipt === 'object' && receipt.error && (
        <p className="mt-1 pl-5.5 text-xs text-muted wrap-anywhere select-text">
          <CodeSpans text={describeReceipt(receipt)} />
        </p>
      )}
    </li>
  )
}
