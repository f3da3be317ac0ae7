export interface Shortcut {
  /** The id of a window command. */
  command: string
  label: string
  /** `KeyboardEvent.code`, pressed with a `Modifier`. */
  code: string
  key: string
  menu?: 'File' | 'View' | 'Go'
}

const letter = (command: string, label: string, key: string, menu: Shortcut['menu']): Shortcut => ({
  command,
  label,
  code: `Key${key}`,
  key,
  menu,
})

export const SHORTCUTS: Shortcut[] = [
  letter('worktree.new', 'New worktree', 'N', 'File'),
  letter('card.terminal', 'New terminal', 'T', 'File'),
  letter('card.agent', 'New agent', 'E', 'File'),
  letter('project.add', 'Add a repository', 'O', 'File'),
  letter('card.close', 'Close card', 'W', 'File'),
  { command: 'settings.open', label: 'Settings', code: 'Comma', key: ',', menu: 'File' },
  letter('palette.open', 'Search or run a command', 'K', 'View'),
  letter('inbox.open', 'Inbox', 'I', 'View'),
  letter('review.open', 'Review', 'R', 'View'),
  letter('grid.open', 'Live Grid', 'D', 'View'),
  letter('card.git', 'Git card', 'G', 'View'),
  letter('card.browser', 'Browser card', 'B', 'View'),
  { command: 'card.maximise', label: 'Maximise card', code: 'Backslash', key: '\\', menu: 'View' },
  letter('agent.next', 'Next agent that needs me', 'J', 'Go'),
  letter('file.open', 'Open a file by name', 'P', 'Go'),
  { command: 'card.next', label: 'Next card', code: 'BracketRight', key: ']', menu: 'Go' },
  { command: 'card.previous', label: 'Previous card', code: 'BracketLeft', key: '[', menu: 'Go' },
  { command: 'worktree.close', label: 'Main checkout', code: 'Digit0', key: '0', menu: 'Go' },
  ...[1, 2, 3, 4, 5, 6, 7, 8, 9].map((place) => ({
    command: `worktree.open.${place}`,
    label: `Worktree ${place}`,
    code: `Digit${place}`,
    key: String(place),
  })),
]

export interface KeyPress {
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

export function shortcutFor(press: KeyPress, modifier: Modifier): Shortcut | undefined {
  return holds(press, modifier) ? SHORTCUTS.find(({ code }) => code === press.code) : undefined
}
