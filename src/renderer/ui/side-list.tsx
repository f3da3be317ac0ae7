import type { ReactNode } from 'react'

interface SideListProps {
  label: string
  items: { id: string; title: string; icon: ReactNode; note?: ReactNode }[]
  current: string | undefined
  onSelect: (id: string) => void
  /** Shown above the list. */
  children?: ReactNode
}

/** The list at the left of a full page. */
export function SideList({ label, items, current, onSelect, children }: SideListProps): ReactNode {
  return (
    <nav aria-label={label} className="flex w-44 shrink-0 flex-col gap-1 overflow-y-auto xl:w-56">
      {children}
      {items.map(({ id, title, icon, note }) => (
        <button
          key={id}
          type="button"
          title={title}
          aria-current={id === current}
          className="flex h-8 shrink-0 items-center gap-2.5 rounded-lg px-2.5 text-muted hover:text-text aria-[current=true]:bg-card aria-[current=true]:font-semibold aria-[current=true]:text-text"
          onClick={() => onSelect(id)}
        >
          {icon}
          <span className="flex-1 truncate text-left">{title}</span>
          {note && <span className="text-xs font-normal text-muted tabular-nums">{note}</span>}
        </button>
      ))}
    </nav>
  )
}
