import { useVirtualizer } from '@tanstack/react-virtual'
import { useEffect, useRef, type KeyboardEvent, type ReactNode } from 'react'
import { classes } from './classes.ts'

/** A row that lacks no more than its margin counts as in view. */
const SLACK_PX = 8

interface VirtualListProps<Row> {
  label: string
  rows: Row[]
  keyOf: (row: Row) => string
  /** A first guess; rows are measured. */
  rowHeight: number
  /** The key of a row to scroll into view. */
  current?: string
  /** The arrow keys moved the focus to this row's `data-row` element. */
  onArrow?: (row: Row) => void
  /** Hears the indexes of the first and the last row that are wholly in view. */
  onInView?: (first: number, last: number) => void
  className?: string
  children: (row: Row) => ReactNode
}

export function VirtualList<Row>({
  label,
  rows,
  keyOf,
  rowHeight,
  current,
  onArrow,
  onInView,
  className,
  children,
}: VirtualListProps<Row>): ReactNode {
  const scroller = useRef<HTMLDivElement>(null)
  const virtualizer = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => rowHeight,
    getItemKey: (index) => keyOf(rows[index]!),
    overscan: 2,
    useFlushSync: false,
  })
  const currentIndex = rows.findIndex((row) => keyOf(row) === current)
  useEffect(() => {
    if (currentIndex >= 0) virtualizer.scrollToIndex(currentIndex)
  }, [virtualizer, currentIndex])

  const top = virtualizer.scrollOffset ?? 0
  const bottom = top + (virtualizer.scrollRect?.height ?? 0)
  const inView = virtualizer
    .getVirtualItems()
    .filter(({ start, end }) => start >= top - SLACK_PX && end <= bottom + SLACK_PX)
  const [first, last] = [inView[0]?.index, inView.at(-1)?.index]
  useEffect(() => {
    if (first !== undefined && last !== undefined) onInView?.(first, last)
  }, [first, last, onInView])

  function moveFocus(event: KeyboardEvent, from: number): void {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key]
    const row = step && rows[from + step]
    if (!step || !row || !(event.target as HTMLElement).matches('[data-row]')) return
    event.preventDefault()
    scroller.current?.querySelector<HTMLElement>(`[data-index="${from + step}"] [data-row]`)?.focus()
    onArrow?.(row)
  }

  return (
    <div ref={scroller} className={classes('min-h-0 overflow-x-hidden overflow-y-auto', className)}>
      <ul aria-label={label} className="relative" style={{ height: virtualizer.getTotalSize() }}>
        {virtualizer.getVirtualItems().map(({ key, index, start }) => (
          <li
            key={key}
            ref={virtualizer.measureElement}
            data-index={index}
            className="absolute inset-x-0"
            style={{ top: start }}
            onKeyDown={(event) => moveFocus(event, index)}
          >
            {children(rows[index]!)}
          </li>
        ))}
      </ul>
    </div>
  )
}
