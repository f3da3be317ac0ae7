// The window keeps its views on this machine, so that typing is kept while a link is down. But only a worktree's own
// host can refuse to delete it over an unsaved edit, so that gets a copy of each.
import { hasCode } from '../../shared/errors.ts'
import { toastFailure } from '../ui/toast.ts'
import { on } from './client.ts'
import { isConnected, untilConnected } from './machines.ts'
import { HERE, machineOf } from './places.ts'

const DRAFT_KEY = /^board:([^:]+):draft:/
const RETRY_MS = 1000

/** Those that wait for their machine. */
const waiting = new Set<string>()

export const isDraftKey = (key: string): boolean => DRAFT_KEY.test(key)

/** Does nothing for another kind of view, or for a worktree here. It does not wait for a machine that is away. */
export async function copyDraft(key: string, read: () => string | undefined): Promise<void> {
  const machine = machineOf({ worktreeId: DRAFT_KEY.exec(key)?.[1] ?? '' })
  if (machine === HERE) return
  try {
    if (isConnected(machine)) return await on(machine).call('views.save', { key, value: read() ?? null })
  } catch (error) {
    if (!hasCode(error, 'host-lost', 'machine-offline')) return toastFailure(error)
  }
  if (waiting.has(key)) return
  waiting.add(key)
  setTimeout(() => {
    void untilConnected(machine).then(() => {
      waiting.delete(key)
      return copyDraft(key, read)
    })
  }, RETRY_MS)
}
