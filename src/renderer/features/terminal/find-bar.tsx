import type { SearchAddon } from '@xterm/addon-search'
import { ChevronDown, ChevronUp, X } from 'lucide-react'
import { useEffect, useState, type ReactNode } from 'react'
import { IconButton } from '../../ui/button.tsx'

const decorations = {
  matchBorder: '#6fb3ff',
  matchOverviewRuler: '#6fb3ff',
  activeMatchBorder: '#5fd0a0',
  activeMatchColorOverviewRuler: '#5fd0a0',
}

export function FindBar({
  search,
  loadAll,
  onClose,
}: {
  search: SearchAddon
  loadAll: () => Promise<void>
  onClose: () => void
}): ReactNode {
  const [query, setQuery] = useState('')
  const [{ resultIndex, resultCount }, setResults] = useState({ resultIndex: -1, resultCount: 0 })
  useEffect(() => {
    const subscription = search.onDidChangeResults(setResults)
    return () => {
      subscription.dispose()
      search.clearDecorations()
    }
  }, [search])
  const next = (): boolean => search.findNext(query, { decorations })
  const previous = (): boolean => search.findPrevious(query, { decorations })

  return (
    <div
      role="search"
      className="absolute top-2 right-4 z-20 flex max-w-[calc(100%-2rem)] items-center rounded-lg border border-line bg-raised p-1 pl-2.5 shadow-lg"
    >
      <input
        aria-label="Find in terminal"
        placeholder="Find"
        autoFocus
        spellCheck={false}
        className="w-36 min-w-0 outline-none"
        value={query}
        onChange={({ target }) => {
          setQuery(target.value)
          void loadAll().then(() => search.findNext(target.value, { decorations, incremental: true }))
        }}
        onKeyDown={({ key, shiftKey }) => {
          if (key === 'Escape') onClose()
          else if (key === 'Enter') (shiftKey ? previous : next)()
        }}
      />
      <span role="status" className="px-1.5 text-xs whitespace-nowrap text-muted tabular-nums">
        {query && (resultCount > 0 ? `${resultIndex + 1} of ${resultCount}` : 'No match')}
      </span>
      <IconButton icon={ChevronUp} label="Previous match" onClick={previous} />
      <IconButton icon={ChevronDown} label="Next match" onClick={next} />
      <IconButton icon={X} label="Close find" onClick={onClose} />
    </div>
  )
}
