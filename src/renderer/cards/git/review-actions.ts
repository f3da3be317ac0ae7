import type { ChangedFile, Hunk, Scope } from '../../../shared/methods/review.ts'
import { count } from '../../../shared/text.ts'
import { call } from '../../host/client.ts'
import { toast } from '../../ui/toast.tsx'

/** A rename is both of its paths. */
const pathsOf = (files: ChangedFile[]): string[] =>
  files.flatMap(({ path, oldPath }) => (oldPath ? [oldPath, path] : [path]))

export function setStaged(worktreeId: string, files: ChangedFile[], staged: boolean): Promise<void> {
  return call(staged ? 'review.stage' : 'review.unstage', { worktreeId, paths: pathsOf(files) })
}

export function setViewed(
  worktreeId: string,
  scope: Scope,
  files: ChangedFile[],
  viewed: boolean,
): Promise<void> {
  return call('review.markViewed', { worktreeId, scope, paths: files.map(({ path }) => path), viewed })
}

function offerUndo(worktreeId: string, what: string, id: string): void {
  toast(`Discarded ${what}`, undefined, {
    label: 'Undo',
    run: () => call('review.undoDiscard', { worktreeId, id }),
  })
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
