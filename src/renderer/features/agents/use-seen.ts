import { use, useEffect } from 'react'
import type { Agent } from '../../../shared/methods/agents.ts'
import { call } from '../../host/client.ts'
import { whenLooking } from '../../host/presence.ts'
import { Covered } from '../../ui/covered.ts'
import { useInView } from '../../ui/in-view.ts'

/** Clears the unread mark while the agent is `shown` to a user who is there. */
export function useSeen({ id: agentId, unread }: Agent, onTop: boolean): void {
  const shown = !use(Covered) && onTop
  useInView(shown && agentId)
  useEffect(() => {
    if (!shown || !unread) return
    // It may have been closed meanwhile.
    return whenLooking(() => void call('agents.seen', { agentId }).catch(() => {}))
  }, [agentId, unread, shown])
}
