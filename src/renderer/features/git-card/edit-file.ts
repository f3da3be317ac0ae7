import { linesOf } from '../../../shared/following-lines.ts'
import type { ChangedFile, Scope } from '../../../shared/methods/review.ts'
import { fetchHost } from '../../host/queries.ts'
import { dropFocus } from '../../ui/focus.ts'
import { openFile } from '../files-card/index.ts'
import { uncoverBoard } from '../navigation/index.ts'

/** For each diff that is drawn: the line of its cursor, or of its first change. */
const linesToEdit = new Map<string, number>()

/** Returns how to forget it. */
export function keepLineToEdit(worktreeId: string, path: string, line: number): () => void {
  linesToEdit.set(`${worktreeId} ${path}`, line)
  return () => void linesToEdit.delete(`${worktreeId} ${path}`)
}

async function firstChangedLine(
  worktreeId: string,
  scope: Scope,
  { path, oldPath }: ChangedFile,
): Promise<number | undefined> {
  const { before, after } = await fetchHost('review.diff', { worktreeId, scope, path, oldPath })
  if (before?.kind !== 'text' || after?.kind !== 'text') return undefined
  const earlier = linesOf(before.text)
  const index = linesOf(after.text).findIndex((text, at) => text !== earlier[at])
  return index < 0 ? undefined : index + 1
}

export async function editFile(worktreeId: string, scope: Scope, file: ChangedFile): Promise<void> {
  // What is typed while the line is looked up must not act as the review's keys.
  dropFocus()
  const line =
    linesToEdit.get(`${worktreeId} ${file.path}`) ??
    (await firstChangedLine(worktreeId, scope, file).catch(() => undefined))
  uncoverBoard(worktreeId)
  openFile(worktreeId, file.path, line)
}
