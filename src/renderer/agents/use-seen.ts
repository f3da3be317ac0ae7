import { useEffect } from 'react'
import type { Agent } from '../../shared/methods/agents.ts'
import { call } from '../host/client.ts'

const inView = new Set<string>()

/** The user can see this agent's terminal, and needs no toast about it. */
export function isInView(agentId: string | undefined): boolean {
  return inView.has(agentId ?? '') && document.hasFocus()
}

/** Clears the unread mark while the agent is `shown` in a window that has the focus. */
export function useSeen({ id: agentId, unread }: Agent, shown: boolean): void {
  useEffect(() => {
    if (!shown) return
    const look = (): void => {
      // It may have been closed meanwhile.
      if (unread && document.hasFocus()) call('agents.seen', { agentId }).catch(() => {})
    }
    inView.add(agentId)
    look()
    window.addEventListener('focus', look)
    return () => {
      inView.delete(agentId)
      window.removeEventListener('focus', look)
    }
  }, [agentId, unread, shown])
}
