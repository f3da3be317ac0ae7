import { useState } from 'react'
import type { Folder } from './use-folders.ts'

export interface Selection {
  /** Nothing has been ticked yet, since some rows are still unknown. */
  isChecking: boolean
  isSelected: (folder: Folder) => boolean
  select: (folder: Folder, selected: boolean) => void
  clear: () => void
}

export const isInspected = ({ findings, trouble }: Folder): boolean =>
  findings !== undefined || trouble !== undefined

/** Only what would lose nothing: not pinned, no unsaved work, and a branch that the base holds. */
function isSafe({ worktree, assessment, findings, trouble }: Folder): boolean {
  const isDone = assessment?.reason === 'merged' || assessment?.reason === 'no-commits'
  return isDone && !worktree.pinned && !trouble && findings?.length === 0
}

/**
 * Rows are ticked for the user once: when all that look done have been inspected. After that, or once the user has
 * ticked one, no row ticks itself. One that turns out to hold work loses a tick that the user did not give it.
 */
export function useSelection(folders: Folder[], isFetching: boolean): Selection {
  const [suggested, setSuggested] = useState<string[] | null>(null)
  const [choices, setChoices] = useState<Record<string, boolean>>({})
  const unknown = folders.filter(
    (folder) => !folder.assessment || (folder.assessment.reason && !isInspected(folder)),
  )
  if (suggested === null && !isFetching && folders.length > 0 && unknown.length === 0)
    setSuggested(folders.filter(isSafe).map(({ worktree }) => worktree.id))

  return {
    isChecking: suggested === null,
    isSelected: (folder) =>
      folder.assessment?.refusal === null &&
      (choices[folder.worktree.id] ?? (Boolean(suggested?.includes(folder.worktree.id)) && isSafe(folder))),
    select({ worktree }, selected) {
      setSuggested(suggested ?? [])
      setChoices({ ...choices, [worktree.id]: selected })
    },
    clear() {
      setSuggested([])
      setChoices({})
    },
  }
}
