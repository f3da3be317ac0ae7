import { File, FilePlus, Folder, FolderPlus, Pencil, Trash2 } from 'lucide-react'
import { hasCode, SpinneyError } from '../../../shared/errors.ts'
import { KEPT_DAYS } from '../../../shared/limits.ts'
import type { DeletedFile } from '../../../shared/methods/files.ts'
import { call } from '../../host/client.ts'
import { fetchHost } from '../../host/queries.ts'
import { readView, saveView } from '../../host/views.ts'
import { askText } from '../../ui/ask-text.tsx'
import type { MenuItem } from '../../ui/menu.tsx'
import { pick } from '../../ui/picker.tsx'
import { fromNow } from '../../ui/time.ts'
import { toast } from '../../ui/toast.ts'
import { openCard } from '../navigation/index.ts'
import { readEdits, type FilePlace } from './edits.ts'
import { splitPath } from './file-labels.tsx'
import { useFocusRequest } from './focus-request.ts'
import { openFile, openFileKey } from './open-file.tsx'
import { changeOpenFolders, reveal } from './open-folders.ts'
import { followedPaths, followFile } from './renames.ts'

const KEPT_FOR = `for ${KEPT_DAYS} days`

function isAtOrUnder(path: string, folder: string): boolean {
  return `${path}/`.startsWith(`${folder}/`)
}

/** Resolves, once the dialog has closed, to the path that `apply` accepted. */
async function askPath(
  request: { title: string; action: string; value: string; hint?: string },
  apply: (path: string) => Promise<unknown>,
): Promise<string | undefined> {
  let accepted: string | undefined
  await askText({
    label: 'Path',
    hint: 'From the top of the checkout. Missing folders are made.',
    ...request,
    async save(path) {
      await apply(path)
      accepted = path
    },
  })
  return accepted
}

function showRow(row: FilePlace): void {
  reveal(row.worktreeId, row.path)
  useFocusRequest.setState({ row })
  openCard(row.worktreeId, { kind: 'files' })
}

async function createFile(worktreeId: string, folder: string): Promise<void> {
  const path = await askPath({ title: 'New file', action: 'Create', value: folder }, async (path) => {
    await call('files.create', { worktreeId, path })
    await fetchHost('files.read', { worktreeId, path })
  })
  if (path) openFile(worktreeId, path)
}

async function createFolder(worktreeId: string, folder: string): Promise<void> {
  const path = await askPath({ title: 'New folder', action: 'Create', value: folder }, (path) =>
    call('files.createFolder', { worktreeId, path }),
  )
  if (path) showRow({ worktreeId, path })
}

async function move({ worktreeId, path }: FilePlace, to: string): Promise<void> {
  if (to === path) return
  const moved = (each: string): string => (isAtOrUnder(each, path) ? to + each.slice(path.length) : each)
  const followed = followedPaths(worktreeId).filter((each) => isAtOrUnder(each, path))
  const occupied = followed.map(moved).find((each) => readEdits({ worktreeId, path: each }))
  if (occupied)
    throw new SpinneyError('file-exists', `${occupied} has unsaved edits.`, 'Save or drop them first.')
  await call('files.rename', { worktreeId, path, to })
  changeOpenFolders(worktreeId, (open) => open.map(moved))
  await Promise.all(followed.map((each) => followFile({ worktreeId, path: each }, moved(each))))
}

export async function renameEntry(place: FilePlace): Promise<void> {
  const title = `Rename ${splitPath(place.path).name}`
  const path = await askPath({ title, action: 'Rename', value: place.path }, (to) => move(place, to))
  if (path) showRow({ ...place, path })
}

async function restore(worktreeId: string, { id, path }: DeletedFile): Promise<void> {
  const restoreAt = (at: string): Promise<void> => call('files.restore', { worktreeId, id, path: at })
  try {
    await restoreAt(path)
    reveal(worktreeId, path)
  } catch (error) {
    if (!hasCode(error, 'file-exists', 'bad-path')) throw error
    const title = `Restore ${splitPath(path).name}`
    const hint = `Something else is at ${path} now, so it needs another path.`
    const other = await askPath({ title, action: 'Restore', value: path, hint }, restoreAt)
    if (other) reveal(worktreeId, other)
  }
}

/** Drafts stay, listed as not saved: the deleted file does not hold them. */
export async function deleteEntry({ worktreeId, path }: FilePlace): Promise<void> {
  const deleted = await call('files.delete', { worktreeId, path })
  if (isAtOrUnder(readView(openFileKey(worktreeId)) ?? '', path)) saveView(openFileKey(worktreeId), undefined)
  toast(`Deleted ${path}`, `“Restore a deleted file” brings it back ${KEPT_FOR}.`, {
    label: 'Undo',
    run: () => restore(worktreeId, deleted),
  })
}

export async function restoreDeleted(worktreeId: string): Promise<void> {
  const all = await call('files.deleted', { worktreeId })
  if (all.length === 0)
    return toast('Nothing to restore', `What you delete in the Files card is kept ${KEPT_FOR}.`)
  const choices = all.map((deleted) => ({
    ...deleted,
    icon: deleted.isFolder ? Folder : File,
    label: splitPath(deleted.path).name,
    detail: splitPath(deleted.path).folder,
    note: fromNow(deleted.deletedAt),
  }))
  const picked = await pick('Restore a deleted file', choices)
  if (picked) await restore(worktreeId, picked)
}

/** `folder` is empty or ends in a slash. */
export function creatingActions(worktreeId: string, folder: string): MenuItem[] {
  return [
    { label: 'New file', icon: FilePlus, run: () => createFile(worktreeId, folder) },
    { label: 'New folder', icon: FolderPlus, run: () => createFolder(worktreeId, folder) },
  ]
}

export function entryActions(place: FilePlace, remove: () => unknown = () => deleteEntry(place)): MenuItem[] {
  return [
    { label: 'Rename', icon: Pencil, run: () => renameEntry(place) },
    { label: 'Delete', icon: Trash2, danger: true, run: remove },
  ]
}
