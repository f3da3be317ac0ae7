import { useState, type KeyboardEvent, type ReactNode } from 'react'
import { characterOf, type Shortcut } from '../../../shared/shortcuts.ts'
import { classes } from '../../ui/classes.ts'
import { withModifier } from '../commands/index.ts'

export const KEY_CAP =
  'rounded-md border border-line bg-raised px-1.5 py-0.5 font-sans text-xs whitespace-nowrap text-muted'

/** A click, then a key, changes it. */
export function ShortcutKey({
  shortcut: { label, key },
  onChange,
}: {
  shortcut: Shortcut
  onChange: (key: string) => void
}): ReactNode {
  const [isListening, setListening] = useState(false)

  const text = isListening ? 'Press a key' : key ? withModifier(key) : 'Off'

  function onKeyDown(event: KeyboardEvent): void {
    const chosen = ['Backspace', 'Delete'].includes(event.key) ? '' : characterOf(event)
    if (!isListening || (chosen === undefined && event.key !== 'Escape')) return
    event.preventDefault()
    event.stopPropagation()
    setListening(false)
    if (chosen !== undefined) onChange(chosen)
  }

  return (
    <button
      type="button"
      aria-label={`${label}: ${text}`}
      title="Change it"
      aria-pressed={isListening}
      data-takes-keys={isListening || undefined}
      className={classes(
        KEY_CAP,
        'hover:border-muted hover:text-text aria-pressed:border-accent aria-pressed:text-text',
      )}
      onClick={() => setListening(!isListening)}
      onBlur={() => setListening(false)}
      onKeyDown={onKeyDown}
    >
      {text}
    </button>
  )
}
