import { CircleHelp, SquareArrowOutUpRight } from 'lucide-react'
import { Suspense, useState, type ReactNode } from 'react'
import type { Agent } from '../../../shared/methods/agents.ts'
import { useIsConnected } from '../../host/machines.ts'
import { machineOf } from '../../host/places.ts'
import { Button, IconButton } from '../../ui/button.tsx'
import { CardFooter } from '../../ui/card-footer.tsx'
import { useInView } from '../../ui/in-view.ts'
import { StatusBadge } from '../../ui/status.tsx'
import { byUrgency, statusOf, UnreadMark, useSeen, useWorktreeOf } from '../agents/index.ts'
import { openInbox, useRequestsOf } from '../inbox/index.ts'
import { MachineBadge } from '../machines/index.ts'
import { goTo } from '../navigation/index.ts'
import { Terminal } from '../terminal/index.ts'

export const MOST_TILES = 9

interface TileProps {
  agent: Agent
  order: number
  /** How many columns it fills. */
  span: number
  active: boolean
  focused: boolean
  onFocus: (focused: boolean) => void
}

function Tile({ agent, order, span, active, focused, onFocus }: TileProps): ReactNode {
  const title = useWorktreeOf(agent)?.title ?? ''
  const machine = machineOf(agent)
  const isCurrent = useIsConnected(machine)
  useInView(agent.id)
  const [request] = useRequestsOf(agent.id)
  // The grid puts the focus on a tile by itself, and a dead agent's tile goes once it is seen.
  useSeen(agent, focused && agent.pid !== null)
  return (
    <section
      aria-label={`${agent.label} in ${title}`}
      style={{ order, gridColumn: `span ${span}` }}
      className={`flex min-h-0 min-w-0 flex-col overflow-hidden rounded-card border bg-card focus-within:border-accent ${agent.state === 'needs-you' ? 'border-attention' : 'border-line'}`}
      onFocus={() => onFocus(true)}
      onBlur={() => onFocus(false)}
    >
      <div className="flex h-8 shrink-0 items-center gap-2 border-b border-line pr-1 pl-3">
        <span className="truncate font-semibold">{title}</span>
        <span className="min-w-0 flex-1 truncate text-xs text-muted">{agent.label}</span>
        <MachineBadge machine={machine} />
        {agent.unread && <UnreadMark failed={agent.turn === 'failed'} />}
        {isCurrent && <StatusBadge status={statusOf(agent)} />}
        <IconButton
          icon={SquareArrowOutUpRight}
          label={`Open ${title}`}
          onClick={() => goTo({ ...agent, agentId: agent.id })}
        />
      </div>
      <Suspense>
        {agent.terminalId && (
          <Terminal key={agent.terminalId} terminalId={agent.terminalId} active={active} keepsUsable />
        )}
      </Suspense>
      {request ? (
        <CardFooter status={{ icon: CircleHelp, tone: 'attention', word: request.title }}>
          <Button variant="link" onClick={() => void openInbox()}>
            Answer
          </Button>
        </CardFooter>
      ) : (
        (agent.died || agent.limit) && <CardFooter status={{ ...statusOf(agent), word: agent.detail }} />
      )}
    </section>
  )
}

/** The terminals of running agents, blocked ones first. With `takesFocus` the first one gets the keyboard. */
export function AgentGrid({
  agents,
  takesFocus = false,
}: {
  agents: Agent[]
  takesFocus?: boolean
}): ReactNode {
  const ranked = agents.toSorted(byUrgency)
  const [first] = useState(ranked[0]?.id)
  const [typingIn, setTypingIn] = useState<string>()
  // The one that the user types into never gives up its place in the grid.
  const kept = ranked.slice(MOST_TILES).find(({ id }) => id === typingIn)
  const shown = kept ? [...ranked.slice(0, MOST_TILES - 1), kept] : ranked.slice(0, MOST_TILES)
  const columns = Math.ceil(Math.sqrt(shown.length))
  const emptyCells = (columns - (shown.length % columns)) % columns
  return (
    <div
      className="grid min-h-0 flex-1 auto-rows-fr gap-2"
      style={{ gridTemplateColumns: `repeat(${columns}, minmax(0, 1fr))` }}
    >
      {/* Moved by `order`, since an element that moves in the document loses the focus. */}
      {agents
        .filter((agent) => shown.includes(agent))
        .map((agent) => (
          <Tile
            key={agent.id}
            agent={agent}
            order={shown.indexOf(agent)}
            span={agent === shown.at(-1) ? 1 + emptyCells : 1}
            active={takesFocus && agent.id === first}
            focused={agent.id === typingIn}
            onFocus={(focused) => setTypingIn(focused ? agent.id : undefined)}
          />
        ))}
    </div>
  )
}
