import { SpinneyError } from './errors.ts'

export interface Shortcut {
  /** The id of a window command. */
  command: string
  label: string
  /** The character that is pressed with a `Modifier`, in upper case. Empty if the user has switched it off. */
  key: string
  menu?: 'File' | 'View' | 'Go'
}

const inMenu = (command: string, label: string, key: string, menu: Shortcut['menu']): Shortcut => ({
  command,
  label,
  key,
  menu,
})

export const SHORTCUTS: Shortcut[] = [
  inMenu('worktree.new', 'New worktree', 'N', 'File'),
  inMenu('card.terminal', 'New terminal', 'T', 'File'),
  inMenu('card.agent', 'New agent', 'E', 'File'),
  inMenu('project.add', 'Add a repository', 'O', 'File'),
  inMenu('card.close', 'Close card', 'W', 'File'),
  inMenu('settings.open', 'Settings', ',', 'File'),
  inMenu('palette.open', 'Search or run a command', 'K', 'View'),
  inMenu('inbox.open', 'Inbox', 'I', 'View'),
  inMenu('review.open', 'Review', 'R', 'View'),
  inMenu('grid.open', 'Live Grid', 'D', 'View'),
  inMenu('card.git', 'Git card', 'G', 'View'),
  inMenu('card.browser', 'Browser card', 'B', 'View'),
  inMenu('card.maximise', 'Maximise card', '\\', 'View'),
  inMenu('agent.next', 'Next agent that needs me', 'J', 'Go'),
  inMenu('file.open', 'Open a file by name', 'P', 'Go'),
  inMenu('card.next', 'Next card', ']', 'Go'),
  inMenu('card.previous', 'Previous card', '[', 'Go'),
  inMenu('worktree.close', 'Main checkout', '0', 'Go'),
  ...[1, 2, 3, 4, 5, 6, 7, 8, 9].map((place) => ({
    command: `worktree.open.${place}`,
    label: `Worktree ${place}`,
    key: String(place),
  })),
]

export interface KeyPress {
  key: string
  code: string
  metaKey: boolean
  ctrlKey: boolean
  shiftKey: boolean
  altKey: boolean
}

export interface Modifier {
  /** As it is written before a key. */
  label: string
  held: ('metaKey' | 'ctrlKey' | 'shiftKey' | 'altKey')[]
}

const MODIFIER_KEYS = ['metaKey', 'ctrlKey', 'shiftKey', 'altKey'] as const

/** The app's: ⌘ on macOS and Ctrl+Shift elsewhere, since a terminal needs Ctrl. */
export function appModifier(platform: string): Modifier {
  return platform === 'darwin'
    ? { label: '⌘', held: ['metaKey'] }
    : { label: 'Ctrl+Shift+', held: ['ctrlKey', 'shiftKey'] }
}

/** A browser keeps N, T and W for itself under the app's modifier, and no page can take them. */
export function browserModifier(platform: string): Modifier {
  return platform === 'darwin'
    ? { label: '⌃⇧', held: ['ctrlKey', 'shiftKey'] }
    : { label: 'Alt+Shift+', held: ['altKey', 'shiftKey'] }
}

export function holds(press: KeyPress, { held }: Modifier): boolean {
  return MODIFIER_KEYS.every((key) => press[key] === held.includes(key))
}

const PUNCTUATION_AT: Record<string, string> = {
  Backquote: '`',
  Minus: '-',
  Equal: '=',
  BracketLeft: '[',
  BracketRight: ']',
  Backslash: '\\',
  Semicolon: ';',
  Quote: "'",
  Comma: ',',
  Period: '.',
  Slash: '/',
}
const UNSHIFTED: Record<string, string> = { '<': ',', '>': '.', '{': '[', '}': ']', '|': '\\' }

/** The character on the key, wherever the layout has it. A key of another script counts as the US key in its place. */
export function characterOf({
  key,
  code,
  shiftKey,
}: Pick<KeyPress, 'key' | 'code' | 'shiftKey'>): string | undefined {
  if (/^[a-z0-9]$/i.test(key)) return key.toUpperCase()
  // AZERTY has its digits under Shift, and QWERTY its symbols.
  if (/^Digit\d$/.test(code)) return code.slice(-1)
  if (!/^[!-~]$/.test(key)) return /^Key([A-Z])$/.exec(code)?.[1] ?? PUNCTUATION_AT[code]
  if (!shiftKey) return key
  // The second is AZERTY's comma.
  return UNSHIFTED[key] ?? (code === 'KeyM' && key === '?' ? ',' : PUNCTUATION_AT[code])
}

/** By command, the keys that the user chose. */
export type Bindings = Record<string, string>

export function shortcutsWith(bindings: Bindings): Shortcut[] {
  return SHORTCUTS.map((shortcut) => ({ ...shortcut, key: bindings[shortcut.command] ?? shortcut.key }))
}

export function shortcutFor(press: KeyPress, modifier: Modifier, bindings: Bindings): Shortcut | undefined {
  const character = holds(press, modifier) && characterOf(press)
  return shortcutsWith(bindings).find(({ key }) => key === character)
}

/** What has these keys in a terminal, in the editor or in a system's menus. */
const TAKEN: Record<string, string> = {
  A: 'Select all',
  C: 'Copy',
  F: 'Find',
  H: 'Hide',
  M: 'Minimise',
  Q: 'Quit',
  S: 'Save',
  V: 'Paste',
  X: 'Cut',
  Z: 'Undo',
  '=': 'Zoom in',
  '-': 'Zoom out',
}

export function refuseClashes(bindings: Bindings): void {
  const shortcuts = shortcutsWith(bindings)
  for (const [command, key] of Object.entries(bindings).toReversed()) {
    if (!shortcuts.some((each) => each.command === command) || !/^[!-`{-~]?$/.test(key))
      throw new SpinneyError(
        'invalid-input',
        `“${key}” cannot be the key of ${command}.`,
        'Name a shortcut, and a capital letter, a digit or a punctuation mark.',
      )
    const other =
      key && (TAKEN[key] ?? shortcuts.find((each) => each.key === key && each.command !== command)?.label)
    if (other)
      throw new SpinneyError('invalid-input', `${key} is the key of ${other}.`, 'Choose another key.')
  }
}
