import type { ReactNode } from 'react'

interface SegmentsProps<Value> {
  label: string
  value: Value | undefined
  options: { value: Value; label: string }[]
  onChange: (value: Value) => void
}

/** A row of views, of which one is shown. */
export function Segments<Value extends string>({
  label,
  value,
  options,
  onChange,
}: SegmentsProps<Value>): ReactNode {
  return (
    <div role="group" aria-label={label} className="flex shrink-0 overflow-x-auto border-b border-line">
      {options.map((option) => (
        <button
          key={option.value}
          type="button"
          aria-pressed={option.value === value}
          className="h-11 flex-1 border-b-2 border-transparent px-4 font-medium whitespace-nowrap text-muted aria-pressed:border-accent aria-pressed:text-text"
          onClick={() => onChange(option.value)}
        >
          {option.label}
        </button>
      ))}
    </div>
  )
}
