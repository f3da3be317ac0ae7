import { Trash2 } from 'lucide-react'
import type { ReactNode } from 'react'
import { useHost } from '../../host/queries.ts'
import { Button } from '../../ui/button.tsx'
import { openPage } from '../navigation/index.ts'

/** The foot of the column. */
export function LookDone({ projectId }: { projectId: string }): ReactNode {
  const done = useHost('cleanup.assess', { projectId }).data?.filter(({ reason }) => reason !== null).length
  if (!done) return null
  return (
    <div className="flex h-7 shrink-0 items-center gap-2 px-1 text-xs text-muted">
      <Trash2 />
      <span className="flex-1">{done === 1 ? '1 looks done' : `${done} look done`}</span>
      <Button variant="link" onClick={() => openPage('settings', 'worktrees')}>
        Clean up
      </Button>
    </div>
  )
}
