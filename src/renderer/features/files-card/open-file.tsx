import { File } from 'lucide-react'
import { useState, type ReactNode } from 'react'
import { useHost } from '../../host/queries.ts'
import { boardKey, saveView } from '../../host/views.ts'
import { showDialog } from '../../ui/dialog.tsx'
import { dropFocus } from '../../ui/focus.ts'
import { Picker } from '../../ui/picker.tsx'
import { openCard } from '../navigation/index.ts'
import { splitPath } from './file-labels.tsx'
import { useFocusRequest } from './focus-request.ts'

export const openFileKey = (worktreeId: string): string => boardKey(worktreeId, 'file')

export function openFile(worktreeId: string, path: string, line?: number): void {
  dropFocus()
  useFocusRequest.setState({ file: { worktreeId, path, line } })
  saveView(openFileKey(worktreeId), path)
  openCard(worktreeId, { kind: 'files' })
}

function FilePicker({
  worktreeId,
  onPick,
}: {
  worktreeId: string
  onPick: (path: string) => void
}): ReactNode {
  const [query, setQuery] = useState('')
  const { data: paths = [], error } = useHost('files.search', { worktreeId, query }, { keepPrevious: true })
  const choices = paths.map((path) => ({
    id: path,
    icon: File,
    label: splitPath(path).name,
    detail: splitPath(path).folder,
  }))
  return (
    <Picker
      label="Open a file by name"
      query={query}
      onQuery={setQuery}
      choices={choices}
      empty={error?.message ?? (query ? undefined : 'Type part of a name.')}
      onPick={({ id }) => onPick(id)}
    />
  )
}

export async function openFileByName(worktreeId: string): Promise<void> {
  const path = await showDialog<string>((close) => <FilePicker worktreeId={worktreeId} onPick={close} />)
  if (path) openFile(worktreeId, path)
}
