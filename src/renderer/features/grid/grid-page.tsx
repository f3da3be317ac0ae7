import { LayoutGrid } from 'lucide-react'
import type { ReactNode } from 'react'
import { count } from '../../../shared/text.ts'
import { useListEverywhere } from '../../host/queries.ts'
import { Button } from '../../ui/button.tsx'
import { Empty } from '../../ui/empty.tsx'
import { attempt } from '../../ui/toast.ts'
import { AgentQueue, resume, useLostAgents } from '../agents/index.ts'
import { AgentGrid, MOST_TILES } from './agent-grid.tsx'

export function GridPage(): ReactNode {
  // One that has died stays until the user has seen that.
  const running = useListEverywhere('agents.list', {})?.filter(
    ({ pid, died, unread, terminalId }) => pid !== null || (died && unread && terminalId),
  )
  const lost = useLostAgents()
  if (!running) return null
  return (
    <div className="relative flex h-full flex-col gap-2">
      {running.length > 0 ? (
        <AgentGrid agents={running} takesFocus />
      ) : (
        <div className="min-h-0 flex-1 rounded-card border border-line bg-card">
          <Empty
            icon={LayoutGrid}
            title="No agent is running"
            hint="The terminals of up to nine agents, from every project, show here side by side."
          >
            {lost.length > 0 && (
              <Button onClick={() => attempt(() => resume(...lost))}>
                Resume {count(lost.length, 'agent')}
              </Button>
            )}
          </Empty>
        </div>
      )}
      {running.length > MOST_TILES && (
        <p className="px-1 text-xs text-muted">
          {count(running.length - MOST_TILES, 'more agent')} out of view. One that needs you moves to the
          front.
        </p>
      )}
      <AgentQueue className="rounded-card border border-line bg-card" />
    </div>
  )
}
