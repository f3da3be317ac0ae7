import { create } from 'zustand'
import type { Delivery } from '../../../shared/methods/delivery.ts'
import { toast } from '../../ui/toast.ts'
import { openCard, uncoverBoard, usePage } from '../navigation/index.ts'

const useSends = create<Record<string, boolean>>(() => ({}))

/** A working agent takes a message only when it is free, which may be minutes from now. */
export function useSending(worktreeId: string, what: string): boolean {
  return useSends((sends) => sends[`${worktreeId} ${what}`] ?? false)
}

/** Sends `what` unless it is on its way already, and says how it arrived. */
export async function sendToAgent(
  worktreeId: string,
  what: string,
  send: () => Promise<Delivery | Delivery[] | null>,
): Promise<void> {
  const key = `${worktreeId} ${what}`
  if (useSends.getState()[key]) return toast('It is on its way', 'The agent gets it as soon as it is free.')
  useSends.setState({ [key]: true })
  const sent = await send().finally(() => useSends.setState({ [key]: false }))
  if (!sent) return toast('There was nothing to send', 'The update went through without a conflict.')
  const all = [sent].flat()
  if (all.every(({ delivery }) => delivery !== 'pasted'))
    return toast(`Sent ${what} to ${all.length > 1 ? 'both agents' : 'the agent'}`)
  if (!Array.isArray(sent)) openCard(worktreeId, { kind: 'agent', subject: sent.agentId })
  toast(
    `Pasted ${what} into ${all.length > 1 ? 'the agents’ cards' : 'the agent’s card'}`,
    'Press Enter there to send the message.',
    usePage.getState().page ? { label: 'Show', run: () => uncoverBoard(worktreeId) } : undefined,
  )
}
