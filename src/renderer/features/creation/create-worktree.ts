import type { Input } from '../../../shared/contract.ts'
import { toFailure } from '../../../shared/errors.ts'
import type { Failure } from '../../../shared/failure.ts'
import type { Worktree } from '../../../shared/methods/worktrees.ts'
import { untilAborted } from '../../../shared/peer.ts'
import { call } from '../../host/client.ts'
import { fetchHost } from '../../host/queries.ts'
import { toastFailure } from '../../ui/toast.ts'
import { openWorktree } from '../navigation/index.ts'

/**
 * Resolves, with the worktree's board open, as soon as the host accepts the input. A later failure shows on
 * that board, unless the host took the worktree back. `left` withdraws the request until it is accepted.
 */
export function createWorktree(
  input: Input<'creation.create'>,
  left: AbortSignal,
  onRolledBack: (failure: Failure) => void,
): Promise<void> {
  return new Promise((resolve, reject) => {
    let accepted: Worktree | undefined
    const withdrawn = new AbortController()
    void untilAborted(left).then(() => accepted ?? withdrawn.abort())
    const onItem = (worktree: Worktree): void => {
      if (accepted || worktree.projectId !== input.projectId) return

      accepted = worktree
      openWorktree(worktree)
      resolve()
    }
    call('creation.create', input, { onItem, signal: withdrawn.signal })
      .then(onItem, async (error: unknown) => {
        if (!accepted) return reject(error)
        const worktrees = await fetchHost('worktrees.list', { projectId: input.projectId })
        if (!worktrees.some(({ id }) => id === accepted?.id)) onRolledBack(toFailure(error))
      })
      .catch(toastFailure)
  })
}
