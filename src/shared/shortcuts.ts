export interface Shortcut {
  /** The id of a window command. */
  command: string
  label: string
  /** `KeyboardEvent.code`, pressed with ⌘ on macOS and Ctrl+Shift elsewhere, since a terminal needs Ctrl. */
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

export function holdsShortcutModifier(press: KeyPress, platform: string): boolean {
  if (press.altKey) return false
  return platform === 'darwin'
    ? press.metaKey && !press.ctrlKey && !press.shiftKey
    : press.ctrlKey && press.shiftKey && !press.metaKey
}

export function shortcutFor(press: KeyPress, platform: string): Shortcut | undefined {
  return holdsShortcutModifier(press, platform)
    ? SHORTCUTS.find(({ code }) => code === press.code)
    : undefined
}
