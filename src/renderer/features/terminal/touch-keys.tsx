import type { Terminal } from '@xterm/xterm'
import { ArrowDown, ArrowLeft, ArrowRight, ArrowUp, CornerDownLeft, type LucideIcon } from 'lucide-react'
import { useEffect, useState, type ReactNode } from 'react'
import { classes } from '../../ui/classes.ts'
import { leaveFocus } from '../../ui/focus.ts'

interface Key {
  name: string
  icon?: LucideIcon
  bytes: (terminal: Terminal, withControl: boolean) => string
}

const arrow = (name: string, icon: LucideIcon, letter: string): Key => ({
  name,
  icon,
  bytes: ({ modes }, withControl) =>
    (withControl ? '\x1b[1;5' : modes.applicationCursorKeysMode ? '\x1bO' : '\x1b[') + letter,
})
const plain = (name: string, bytes: string): Key => ({ name, bytes: () => bytes })

const KEYS = [
  plain('Esc', '\x1b'),
  plain('Tab', '\t'),
  arrow('Up', ArrowUp, 'A'),
  plain('/', '/'),
  plain('|', '|'),
  plain('^C', '\x03'),
  plain('⇧Tab', '\x1b[Z'),
  arrow('Left', ArrowLeft, 'D'),
  arrow('Down', ArrowDown, 'B'),
  arrow('Right', ArrowRight, 'C'),
  { ...plain('Enter', '\r'), icon: CornerDownLeft },
]
const KEY =
  'flex h-10 items-center justify-center rounded-lg border border-line bg-raised text-xs font-medium active:bg-line'

/** The keys that a phone lacks. Ctrl holds for the next key. None takes the focus, so the keyboard stays as it is. */
export function TouchKeys({ terminal }: { terminal: Terminal }): ReactNode {
  const [holdsControl, setHoldsControl] = useState(false)
  useEffect(() => {
    const view = terminal.element
    if (!holdsControl || !view) return
    // A phone's keyboard may tell of a letter in either event.
    function asControl(event: KeyboardEvent | InputEvent): void {
      const letter = 'key' in event ? event.key : event.data?.slice(-1)
      if (!letter || !/^[a-z@[\\\]^_ ]$/i.test(letter)) return
      event.preventDefault()
      event.stopPropagation()
      setHoldsControl(false)
      terminal.input(String.fromCharCode(letter.charCodeAt(0) & 0x1f))
    }
    const released = new AbortController()
    view.addEventListener('keydown', asControl, { capture: true, signal: released.signal })
    view.addEventListener('beforeinput', asControl, { capture: true, signal: released.signal })
    terminal.focus()
    return () => released.abort()
  }, [terminal, holdsControl])

  const button = ({ name, icon: Icon, bytes }: Key): ReactNode => (
    <button
      key={name}
      type="button"
      aria-label={name}
      className={KEY}
      onMouseDown={leaveFocus}
      onClick={() => {
        terminal.input(bytes(terminal, holdsControl))
        setHoldsControl(false)
      }}
    >
      {Icon ? <Icon /> : name}
    </button>
  )
  return (
    <div
      role="group"
      aria-label="Keys"
      className="grid shrink-0 grid-cols-6 gap-1.5 border-t border-line p-2"
    >
      <button
        type="button"
        aria-pressed={holdsControl}
        className={classes(KEY, 'aria-pressed:border-accent aria-pressed:text-accent')}
        onMouseDown={leaveFocus}
        onClick={() => setHoldsControl(!holdsControl)}
      >
        Ctrl
      </button>
      {KEYS.map(button)}
    </div>
  )
}
