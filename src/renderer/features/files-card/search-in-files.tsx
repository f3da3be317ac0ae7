import { File } from 'lucide-react'
import { useState, type ReactNode } from 'react'
import { MAX_SEARCH_HITS } from '../../../shared/limits.ts'
import type { TextHit } from '../../../shared/methods/files.ts'
import { useHost } from '../../host/queries.ts'
import { boardKey, readView, saveView } from '../../host/views.ts'
import { showDialog } from '../../ui/dialog.tsx'
import { Picker } from '../../ui/picker.tsx'
import { openFile } from './open-file.tsx'

const MAX_TEXT_CHARS = 1000

/** A search is cancelled when its text changes or its dialog closes, because its query is then no longer used. */
function TextSearch({
  worktreeId,
  onPick,
}: {
  worktreeId: string
  onPick: (hit: TextHit) => void
}): ReactNode {
  const lastSearchKey = boardKey(worktreeId, 'search')
  const [text, setText] = useState(readView(lastSearchKey) ?? '')
  const search = useHost('files.searchText', text ? { worktreeId, text } : null, { keepPrevious: true })
  const found = text && !search.error ? search.data : undefined
  const choices = (found?.hits ?? []).map((hit) => ({
    ...hit,
    id: `${hit.path}:${hit.line}`,
    icon: File,
    label: hit.excerpt,
    note: `${shortPath(hit.path)}:${hit.line}`,
  }))
  function whyEmpty(): string {
    if (!text) return 'Type the text to find. A capital makes case matter.'
    if (search.error) return search.error.message
    return search.isFetching ? 'Searching…' : 'No file holds that text. Ignored files are not searched.'
  }
  return (
    <Picker
      label="Search in files"
      query={text}
      onQuery={(typed) => setText(typed.slice(0, MAX_TEXT_CHARS))}
      choices={choices}
      mostShown={MAX_SEARCH_HITS}
      empty={whyEmpty()}
      footer={found?.more && `These are the first ${MAX_SEARCH_HITS} lines. Type more to narrow them down.`}
      onPick={(hit) => {
        saveView(lastSearchKey, text)
        onPick(hit)
      }}
    />
  )
}

/** Only the last folder is named, so that the line has room. */
function shortPath(path: string): string {
  const parts = path.split('/')
  return parts.length > 2 ? ['…', ...parts.slice(-2)].join('/') : path
}

export async function searchInFiles(worktreeId: string): Promise<void> {
  const hit = await showDialog<TextHit>((close) => <TextSearch worktreeId={worktreeId} onPick={close} />)
  if (hit) openFile(worktreeId, hit.path, hit.line)
}
