import { use, useEffect } from 'react'
import type { Agent } from '../../../shared/methods/agents.ts'
import { call } from '../../host/client.ts'
import { Covered } from '../../ui/covered.ts'
import { useInView } from '../../ui/in-view.ts'

/** Clears the unread mark while the agent is `shown` in a window that has the focus. */
export function useSeen({ id: agentId, unread }: Agent, onTop: boolean): void {
  const shown = !use(Covered) && onTop
  useInView(shown && agentId)
  useEffect(() => {
    if (!shown) return
    const look = (): void => {
      // It may have been closed meanwhile.
      if (unread && document.hasFocus()) call('agents.seen', { agentId }).catch(() => {})
    }
    look()
    window.addEventListener('focus', look)
    return () => window.removeEventListener('focus', look)
  }, [agentId, unread, shown])
}
