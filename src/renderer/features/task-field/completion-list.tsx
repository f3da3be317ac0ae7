import { Popover } from '@base-ui/react/popover'
import type { ReactNode, RefObject } from 'react'
import { leaveFocus } from '../../ui/focus.ts'
import type { Completion } from './use-completions.ts'

interface CompletionListProps {
  /** Each option's is this and its index. */
  id: string
  field: RefObject<HTMLElement | null>
  completions: Completion[]
  current: number
  onPick: (completion: Completion) => void
}

/** It floats, so that nothing under the field moves, and leaves the keyboard to the field. */
export function CompletionList({ id, field, completions, current, onPick }: CompletionListProps): ReactNode {
  return (
    <Popover.Root open>
      <Popover.Portal>
        <Popover.Positioner anchor={field} sideOffset={4} align="start" className="z-50">
          <Popover.Popup
            id={id}
            role="listbox"
            aria-label="Completions"
            className="popup w-(--anchor-width) max-w-none!"
            initialFocus={false}
            finalFocus={false}
            onMouseDown={leaveFocus}
          >
            {completions.map((completion, index) => (
              <div
                key={completion.id}
                id={id + index}
                role="option"
                aria-selected={index === current}
                className="popup-item hover:bg-line/40 aria-selected:bg-line/70"
                onClick={() => onPick(completion)}
              >
                {completion.icon && <completion.icon className="text-muted" />}
                <span className="truncate">{completion.label}</span>
                <span className="min-w-0 flex-1 truncate text-xs text-muted">{completion.detail}</span>
                {index === Math.max(0, current) && (
                  <kbd aria-hidden className="font-sans text-[11px] text-muted">
                    Tab
                  </kbd>
                )}
              </div>
            ))}
          </Popover.Popup>
        </Popover.Positioner>
      </Popover.Portal>
    </Popover.Root>
  )
}
