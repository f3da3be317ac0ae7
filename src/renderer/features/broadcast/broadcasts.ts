// A busy agent takes a message only minutes later, so what became of it is kept apart from the dialog.
import { create } from 'zustand'
import type { Agent } from '../../../shared/methods/agents.ts'
import { sendMessage, type Receipt } from '../../../shared/send-message.ts'
import { count } from '../../../shared/text.ts'
import { on } from '../../host/client.ts'
import { machineOf } from '../../host/places.ts'

/** By agent, what became of the last message that it was sent this way. */
export const useReceipts = create<Record<string, Receipt | 'on-its-way' | undefined>>(() => ({}))

export function forgetReceipts(): void {
  useReceipts.setState(
    (all) => Object.fromEntries(Object.entries(all).filter(([, each]) => each === 'on-its-way')),
    true,
  )
}

export function sendToAll(agents: Agent[], text: string): Promise<Receipt[]> {
  return Promise.all(
    agents.map(async ({ id: agentId, worktreeId }) => {
      useReceipts.setState({ [agentId]: 'on-its-way' })
      const receipt = await sendMessage(on(machineOf({ worktreeId })).call, {
        worktreeId,
        agentId,
        text,
        lasting: true,
      })
      useReceipts.setState({ [agentId]: receipt })
      return receipt
    }),
  )
}

export function summarise(receipts: Receipt[]): string {
  const delivered = receipts.filter(({ delivery }) => delivery === 'delivered').length
  return `The message has reached ${delivered} of ${count(receipts.length, 'agent')}`
}
