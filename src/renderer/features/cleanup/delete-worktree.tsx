import { cancelled, hasCode, toFailure } from '../../../shared/errors.ts'
import { whatForcingDoes } from '../../../shared/findings.ts'
import { memberIds, memberName, projectIdsOf } from '../../../shared/members.ts'
import type { Removal, RemovalRequest } from '../../../shared/methods/cleanup.ts'
import type { Worktree } from '../../../shared/methods/worktrees.ts'
import { call, on } from '../../host/client.ts'
import { machineOf } from '../../host/places.ts'
import { flushBoard } from '../../host/views.ts'
import { ask } from '../../ui/dialog.tsx'
import { toast } from '../../ui/toast.ts'
import { withApproval } from '../approval/index.ts'
import { openCard, openWorktree } from '../navigation/index.ts'

type Options = Partial<Pick<RemovalRequest, 'force' | 'remote' | 'skipCleanup' | 'only'>>

/** What the user chose to do about a refusal. Fails with `cancelled` if that is not to go on. */
async function wayOn(worktree: Worktree, error: unknown, options: Options): Promise<Options> {
  const { message, hint } = toFailure(error)
  const title = `“${worktree.title}” was not deleted`
  if (hasCode(error, 'cleanup-failed', 'setup-invalid')) {
    if (await ask(title, message, { 'Delete without the clean-up': 'danger' })) return { skipCleanup: true }
    throw cancelled()
  }
  if (!hasCode(error, 'unsaved-work', 'worktree-in-use') || options.force) throw error
  const findings = await call('contents.unsaved', { worktreeId: worktree.id, only: options.only })
  const work = findings.filter(({ kind }) => kind !== 'process')
  const choice = findings.every(({ savable }) => savable)
    ? await ask<string>(
        title,
        `${message}\n\nYou can delete it anyway. ${whatForcingDoes(findings)}`,
        work.length > 0
          ? { 'Save and delete': 'danger', 'Show the changes': 'primary' }
          : { 'End and delete': 'danger' },
      )
    : await ask(title, `${message}\n\n${hint}`, { 'Try again': 'primary' })
  if (choice === 'Save and delete' || choice === 'End and delete') return { force: true }
  if (choice === 'Try again') return {}
  if (choice === 'Show the changes') {
    openWorktree(worktree)
    openCard(worktree.id, { kind: work.every(({ kind }) => kind === 'drafts') ? 'files' : 'git' })
  }
  throw cancelled()
}

async function remove(worktree: Worktree, options: Options): Promise<Removal> {
  try {
    return await withApproval(options.only ? worktree.projectId : projectIdsOf(worktree), () =>
      call('cleanup.remove', { worktreeId: worktree.id, ...options }),
    )
  } catch (error) {
    return remove(worktree, { ...options, ...(await wayOn(worktree, error, options)) })
  }
}

export async function restoreWorktree(machine: string, id: string): Promise<void> {
  const worktree = await on(machine).call('trash.restore', { id })
  const { state, warnings } = worktree.preparation
  const notes = [
    ...(worktree.branch ? [`On the branch ${worktree.branch}.`] : []),
    ...(state === 'failed' ? ['Its files are back, but its setup did not finish.'] : warnings),
  ]
  toast(`Restored “${worktree.title}”`, notes.join(' '), {
    label: 'Open',
    run: () => openWorktree(worktree),
  })
}

/** Asks only when something would be lost, and offers to undo. */
export async function deleteWorktree(worktree: Worktree, options: Options = {}): Promise<void> {
  // The host goes by the edits that it has been sent.
  for (const id of memberIds(worktree)) await flushBoard(id)
  const { id, branchDeleted, remoteDeleted, notes } = await remove(worktree, options)
  const gone = branchDeleted
    ? [`The branch ${worktree.branch} went too${remoteDeleted ? ', here and on the remote' : ''}.`]
    : []
  toast(
    `Deleted ${options.only ? `${memberName(worktree)} from ` : ''}“${worktree.title}”`,
    [...gone, ...notes].join(' '),
    {
      label: 'Undo',
      run: () => restoreWorktree(machineOf(worktree), id),
    },
  )
}
