// What became of a message, for a sender that writes to several agents and must not let one failure hide the rest.
import type { Call, Input } from './contract.ts'
import { toFailure } from './errors.ts'
import type { Failure } from './failure.ts'

export interface Receipt {
  agentId: string | null
  /** `queued`: it is the task of a new agent that waits for a slot. `unknown`: the host stopped before it could tell. */
  delivery: 'delivered' | 'pasted' | 'queued' | 'failed' | 'unknown'
  error?: Failure
}

export async function sendMessage(call: Call, message: Input<'agents.send'>): Promise<Receipt> {
  const { worktreeId } = message
  try {
    const { agentId, delivery } = await call('agents.send', message)
    // It has arrived, whatever becomes of this second call.
    const agents = await call('agents.list', { worktreeId }).catch(() => [])
    const agent = agents.find(({ id }) => id === agentId)
    return { agentId, delivery: agent?.state === 'queued' && agent.turn === 'none' ? 'queued' : delivery }
  } catch (failure) {
    const error = toFailure(failure)
    return {
      agentId: message.agentId ?? null,
      delivery: error.code === 'host-lost' ? 'unknown' : 'failed',
      error,
    }
  }
}

export function describeReceipt({ delivery, error }: Receipt): string {
  return {
    delivered: 'Delivered.',
    pasted: 'Pasted into its terminal. Press Enter there to send it.',
    queued: 'Queued. A new agent starts with it once there is a free slot.',
    failed: `${error?.message} ${error?.hint}`,
    unknown: 'Spinney stopped before it knew. Look at the agent’s terminal.',
  }[delivery]
}
