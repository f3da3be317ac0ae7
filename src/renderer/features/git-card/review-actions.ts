import type { ChangedFile, Hunk, Scope } from '../../../shared/methods/review.ts'
import { count } from '../../../shared/text.ts'
import { call } from '../../host/client.ts'
import { hostQuery, invalidate, queryClient } from '../../host/queries.ts'
import { toast } from '../../ui/toast.ts'

/** A rename is both of its paths. */
const pathsOf = (files: ChangedFile[]): string[] =>
  files.flatMap(({ path, oldPath }) => (oldPath ? [oldPath, path] : [path]))

export function setStaged(worktreeId: string, files: ChangedFile[], staged: boolean): Promise<void> {
  return call(staged ? 'review.stage' : 'review.unstage', { worktreeId, paths: pathsOf(files) })
}

/** The mark shows at once, and nothing is read again for it: listing a large change takes a while. */
export async function setViewed(
  worktreeId: string,
  scope: Scope,
  files: ChangedFile[],
  viewed: boolean,
): Promise<void> {
  const { queryKey } = hostQuery('review.changes', { worktreeId, scope })
  const paths = new Set(pathsOf(files))
  const shownAt = queryClient.getQueryState(queryKey)?.dataUpdatedAt
  queryClient.setQueryData<ChangedFile[]>(
    queryKey,
    (all) => all?.map((file) => (paths.has(file.path) ? { ...file, viewed } : file)),
    { updatedAt: shownAt },
  )
  let settled = false
  try {
    await call('review.markViewed', { worktreeId, scope, paths: [...paths], viewed, shownAt })
    const marks = queryClient.getQueryData<ChangedFile[]>(queryKey)?.filter(({ path }) => paths.has(path))
    settled =
      scope !== 'unseen' &&
      queryClient.isFetching({ queryKey }) === 0 &&
      marks?.every((file) => file.viewed === viewed) === true
  } finally {
    if (!settled) invalidate('review', { worktreeId })
    else
      for (const method of ['review.changes', 'review.diff'])
        void queryClient.invalidateQueries({ queryKey: [method, { worktreeId, scope: 'unseen' }] })
  }
}

function offerUndo(worktreeId: string, what: string, id: string): void {
  toast(`Discarded ${what}`, undefined, {
    label: 'Undo',
    run: () => call('review.undoDiscard', { worktreeId, id }),
  })
}

/** Asks the host which is the latest: just after a discard, the cached answer is still the one before. */
export async function undoLatestDiscard(worktreeId: string): Promise<void> {
  const { discard } = await call('review.undoable', { worktreeId })
  if (discard) await call('review.undoDiscard', { worktreeId, id: discard.id })
}

export async function discardFiles(worktreeId: string, files: ChangedFile[]): Promise<void> {
  const { id } = await call('review.discard', { worktreeId, paths: pathsOf(files) })
  offerUndo(
    worktreeId,
    `the uncommitted changes to ${files.length > 1 ? count(files.length, 'file') : files[0]?.path}`,
    id,
  )
}

export async function discardHunk(worktreeId: string, path: string, { id: hunkId }: Hunk): Promise<void> {
  offerUndo(
    worktreeId,
    `a hunk of ${path}`,
    (await call('review.discardHunk', { worktreeId, path, hunkId })).id,
  )
}

export function toggleHunk(worktreeId: string, path: string, { id: hunkId, staged }: Hunk): Promise<void> {
  return call('review.stageHunk', { worktreeId, path, hunkId, staged: staged !== 'yes' })
}
