import { ArrowUp, Plus, X } from 'lucide-react'
import type { ReactNode } from 'react'
import { Button, IconButton } from '../../ui/button.tsx'

interface RowListProps<Row> {
  /** What one row is, in lower case. */
  noun: string
  rows: Row[]
  blank: Row
  onChange: (rows: Row[]) => void
  children: (row: Row, update: (row: Row) => void, label: string) => ReactNode
}

/** Rows that can be edited, added, removed and reordered. */
export function RowList<Row>({ noun, rows, blank, onChange, children }: RowListProps<Row>): ReactNode {
  return (
    <div className="flex min-w-0 flex-col items-start gap-1.5">
      {rows.map((row, index) => {
        const label = `${noun} ${index + 1}`
        return (
          <div key={index} className="flex w-full items-start gap-1">
            <div className="flex min-w-0 flex-1 items-center gap-2.5">
              {children(row, (next) => onChange(rows.with(index, next)), label)}
            </div>
            <IconButton
              icon={ArrowUp}
              label={`Move ${label} up`}
              className="mt-0.75"
              disabled={index === 0}
              onClick={() => onChange(rows.toSpliced(index - 1, 2, row, rows[index - 1]!))}
            />
            <IconButton
              icon={X}
              label={`Remove ${label}`}
              className="mt-0.75"
              onClick={() => onChange(rows.toSpliced(index, 1))}
            />
          </div>
        )
      })}
      <Button variant="link" icon={Plus} className="h-7.5" onClick={() => onChange([...rows, blank])}>
        Add {noun}
      </Button>
    </div>
  )
}

export function CommandList({
  noun,
  example,
  commands,
  onChange,
}: {
  noun: string
  example: string
  commands: string[]
  onChange: (commands: string[]) => void
}): ReactNode {
  return (
    <RowList noun={noun} rows={commands} blank="" onChange={onChange}>
      {(command, update, label) => (
        <textarea
          aria-label={label}
          placeholder={example}
          spellCheck={false}
          className="input field-sizing-content flex-1 resize-none py-1.5 font-mono text-xs"
          value={command}
          onChange={(event) => update(event.target.value)}
        />
      )}
    </RowList>
  )
}

/** One line of a row. */
export function TextCell({
  label,
  example,
  className,
  value,
  onChange,
}: {
  label: string
  example: string
  className: string
  value: string
  onChange: (value: string) => void
}): ReactNode {
  return (
    <input
      aria-label={label}
      placeholder={example}
      spellCheck={false}
      className={`input min-w-0 font-mono text-xs ${className}`}
      value={value}
      onChange={(event) => onChange(event.target.value)}
    />
  )
}
