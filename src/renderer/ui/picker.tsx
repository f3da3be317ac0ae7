import fuzzysort from 'fuzzysort'
import { Search, type LucideIcon } from 'lucide-react'
import { useId, useState, type KeyboardEvent, type ReactNode } from 'react'
import { DialogFrame, showDialog } from './dialog.tsx'

const MOST_SHOWN = 60

export interface Choice {
  id: string
  label: string
  icon?: LucideIcon
  /** Shown after the label, and searched too. */
  detail?: string
  /** Other words that people look for it by. */
  keywords?: string
  /** Shown at the right: a shortcut, say. */
  note?: string
}

interface PickerProps<Picked extends Choice> {
  label: string
  query: string
  onQuery: (query: string) => void
  choices: Picked[]
  /** Shown when there is no choice. */
  empty?: ReactNode
  /** Shown under the choices. */
  footer?: ReactNode
  mostShown?: number
  onPick: (choice: Picked) => void
}

/** A query that is there from the start gives way to what is typed. */
function selectText(input: HTMLInputElement | null): void {
  input?.select()
}

/** A dialog with a search field over a list, worked from the keyboard. */
export function Picker<Picked extends Choice>({
  label,
  query,
  onQuery,
  choices,
  empty = 'Nothing matches.',
  footer,
  mostShown = MOST_SHOWN,
  onPick,
}: PickerProps<Picked>): ReactNode {
  const listId = useId()
  const [wanted, setWanted] = useState(0)
  const shown = choices.slice(0, mostShown)
  const current = Math.min(wanted, shown.length - 1)

  function onKeyDown(event: KeyboardEvent): void {
    if (event.nativeEvent.isComposing) return
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key]
    if (step && shown.length > 0) {
      const next = (current + step + shown.length) % shown.length
      setWanted(next)
      document.getElementById(listId + next)?.scrollIntoView({ block: 'nearest' })
    } else if (event.key === 'Enter' && shown[current]) onPick(shown[current])
    else return
    event.preventDefault()
  }

  return (
    <DialogFrame label={label} wide>
      <div className="flex items-center gap-2.5 border-b border-line px-4">
        <Search className="text-muted" />
        <input
          role="combobox"
          aria-label={label}
          aria-expanded
          aria-controls={listId}
          aria-activedescendant={shown.length > 0 ? listId + current : undefined}
          placeholder={label}
          spellCheck={false}
          autoFocus
          ref={selectText}
          className="h-11 flex-1 text-sm outline-none"
          value={query}
          onChange={(event) => {
            setWanted(0)
            onQuery(event.target.value)
          }}
          onKeyDown={onKeyDown}
        />
      </div>
      <div
        id={listId}
        role="listbox"
        aria-label="Results"
        className="max-h-96 overflow-y-auto p-1.5 empty:hidden"
      >
        {shown.map((choice, index) => (
          <div
            key={choice.id}
            id={listId + index}
            role="option"
            aria-selected={index === current}
            className="flex h-8 items-center gap-2.5 rounded-lg px-2.5 aria-selected:bg-line/70"
            onPointerMove={() => setWanted(index)}
            onClick={() => onPick(choice)}
          >
            {choice.icon ? <choice.icon className="text-muted" /> : <span className="w-3.5 shrink-0" />}
            <span className="truncate">{choice.label}</span>
            <span className="min-w-0 flex-1 truncate text-xs text-muted">{choice.detail}</span>
            <span className="text-xs whitespace-nowrap text-muted">{choice.note}</span>
          </div>
        ))}
      </div>
      {shown.length === 0 && <div className="p-5 text-center text-muted">{empty}</div>}
      {footer && <p className="border-t border-line px-4 py-2 text-xs text-muted">{footer}</p>}
    </DialogFrame>
  )
}

/** Those that hold the very text come first, then those that have it as a keyword, then the loose matches. */
function search<Picked extends Choice>(query: string, choices: Picked[]): Picked[] {
  const text = query.toLowerCase()
  const loose = fuzzysort
    .go(query, choices, { keys: ['label', 'detail'], limit: MOST_SHOWN, threshold: 0 })
    .map(({ obj }) => obj)
  const byKeyword = choices.filter(({ label, keywords }) => {
    const words = `${label} ${keywords}`.toLowerCase().split(' ')
    return keywords && text.split(/\s+/).every((typed) => words.some((word) => word.startsWith(typed)))
  })
  // The first keyword is what a choice is most often called.
  const isCalled = ({ keywords }: Picked): number => Number(keywords?.startsWith(text))
  byKeyword.sort((first, second) => isCalled(second) - isCalled(first))
  const exact = loose.filter(({ label, detail }) => `${label} ${detail ?? ''}`.toLowerCase().includes(text))
  return [...new Set([...exact, ...byKeyword, ...loose])]
}

function FuzzyPicker<Picked extends Choice>({
  choices,
  ...rest
}: Omit<PickerProps<Picked>, 'query' | 'onQuery'>): ReactNode {
  const [query, setQuery] = useState('')
  const matches = query.trim() ? search(query.trim(), choices) : choices
  return <Picker {...rest} query={query} onQuery={setQuery} choices={matches} />
}

export function pick<Picked extends Choice>(label: string, choices: Picked[]): Promise<Picked | undefined> {
  return showDialog<Picked>((close) => <FuzzyPicker label={label} choices={choices} onPick={close} />)
}
