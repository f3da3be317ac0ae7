import { ArchiveRestore, FileSearch, TextSearch } from 'lucide-react'
import type { Command } from '../commands/index.ts'
import { creatingActions, restoreDeleted } from './file-actions.ts'
import { openFileByName } from './open-file.tsx'
import { searchInFiles } from './search-in-files.tsx'

/** What the card's own menu holds. */
export function checkoutActions(worktreeId: string): Omit<Command, 'id'>[] {
  return [
    { label: 'Search in files', icon: TextSearch, run: () => searchInFiles(worktreeId) },
    ...creatingActions(worktreeId, ''),
    { label: 'Restore a deleted file', icon: ArchiveRestore, run: () => restoreDeleted(worktreeId) },
  ]
}

/** The palette offers these whether or not the card is open. */
export function fileCommands(worktreeId: string): Command[] {
  return [
    {
      id: 'file.open',
      label: 'Open a file by name',
      icon: FileSearch,
      run: () => openFileByName(worktreeId),
    },
    ...checkoutActions(worktreeId).map((action) => ({ ...action, id: `files.${action.label}` })),
  ]
}
