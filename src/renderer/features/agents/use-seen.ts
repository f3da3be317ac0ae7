import { use, useEffect } from 'react'
import type { Agent } from '../../../shared/methods/agents.ts'
import { call } from '../../host/client.ts'
import { Covered } from '../../ui/covered.ts'

const inView = new Set<string>()

/** The user can see this agent or group, and needs no toast about it. */
export function isInView(id: string | undefined): boolean {
  return inView.has(id ?? '') && document.hasFocus()
}

export function useInView(id: string, shown = true): void {
  useEffect(() => {
    if (!shown) return
    inView.add(id)
    return () => void inView.delete(id)
  }, [id, shown])
}

/** Clears the unread mark while the agent is `shown` in a window that has the focus. */
export function useSeen({ id: agentId, unread }: Agent, onTop: boolean): void {
  const shown = !use(Covered) && onTop
  useInView(agentId, shown)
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
