import { cancelled, hasCode, toFailure } from '../../../shared/errors.ts'
import type { Removal, RemovalRequest } from '../../../shared/methods/cleanup.ts'
import type { Worktree } from '../../../shared/methods/worktrees.ts'
import { listSome } from '../../../shared/text.ts'
import { call } from '../../host/client.ts'
import { useViews } from '../../host/views.ts'
import { ask } from '../../ui/dialog.tsx'
import { toast } from '../../ui/toast.ts'
import { withApproval } from '../approval/index.ts'
import { openCard, openWorktree } from '../navigation/index.ts'
import { draftPaths } from '../worktrees/index.ts'

type Options = Partial<Pick<RemovalRequest, 'force' | 'remote' | 'skipCleanup'>>

/** What the user chose to do about a refusal. Fails with `cancelled` if that is not to go on. */
async function wayOn(worktree: Worktree, error: unknown, options: Options): Promise<Options> {
  const { message, hint } = toFailure(error)
  const title = `“${worktree.title}” was not deleted`
  if (hasCode(error, 'cleanup-failed', 'setup-invalid')) {
    if (await ask(title, message, { 'Delete without the clean-up': 'danger' })) return { skipCleanup: true }
    throw cancelled()
  }
  if (!hasCode(error, 'unsaved-work', 'worktree-in-use') || options.force) throw error
  const savable = (await call('contents.unsaved', { worktreeId: worktree.id })).every(
    (finding) => finding.savable,
  )
  const choice = savable
    ? await ask(
        title,
        `${message}\n\nIf you delete it anyway, all of this is kept, and can be restored for 30 days.`,
        {
          'Save and delete': 'danger',
          'Show the changes': 'primary',
        },
      )
    : await ask(title, `${message}\n\n${hint}`, { 'Try again': 'primary' })
  if (choice === 'Save and delete') return { force: true }
  if (choice === 'Try again') return {}
  if (choice === 'Show the changes') {
    openWorktree(worktree)
    openCard(worktree.id, { kind: 'git' })
  }
  throw cancelled()
}

async function remove(worktree: Worktree, options: Options): Promise<Removal> {
  try {
    return await withApproval(worktree.projectId, () =>
      call('cleanup.remove', { worktreeId: worktree.id, ...options }),
    )
  } catch (error) {
    return remove(worktree, { ...options, ...(await wayOn(worktree, error, options)) })
  }
}

export async function restoreWorktree(id: string): Promise<void> {
  const worktree = await call('trash.restore', { id })
  toast(`Restored “${worktree.title}”`, worktree.branch ? `On the branch ${worktree.branch}.` : undefined, {
    label: 'Open',
    run: () => openWorktree(worktree),
  })
}

/** Asks only when something would be lost, and offers to undo. */
export async function deleteWorktree(worktree: Worktree, options: Options = {}): Promise<void> {
  const drafts = draftPaths(useViews.getState(), worktree.id)
  const loss = `Your edits to ${listSome(drafts)} are not saved, and would be lost.`
  if (drafts.length > 0 && !(await ask(`Delete “${worktree.title}”?`, loss, { Delete: 'danger' }))) return
  const { id, branchDeleted, remoteDeleted, notes } = await remove(worktree, options)
  const gone = branchDeleted
    ? [`The branch ${worktree.branch} went too${remoteDeleted ? ', here and on the remote' : ''}.`]
    : []
  toast(`Deleted “${worktree.title}”`, [...gone, ...notes].join(' '), {
    label: 'Undo',
    run: () => restoreWorktree(id),
  })
}
