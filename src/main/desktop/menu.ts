import { Menu, type MenuItemConstructorOptions } from 'electron'
import { shortcutsWith, type Bindings, type Shortcut } from '../../shared/shortcuts.ts'

const IS_MAC = process.platform === 'darwin'
const MODIFIER = IS_MAC ? 'Cmd' : 'Ctrl+Shift'
const SEPARATOR = { type: 'separator' } as const

export function installMenu(
  runCommand: (command: string) => void,
  quit: () => void,
  bindings: Bindings,
): void {
  // The page handles these keys itself; the menu only shows them.
  const commands = (menu: Shortcut['menu']): MenuItemConstructorOptions[] =>
    shortcutsWith(bindings)
      .filter((shortcut) => shortcut.menu === menu)
      .map(({ command, label, key }) => ({
        id: command,
        label,
        accelerator: key ? `${MODIFIER}+${key.replace('+', 'Plus')}` : undefined,
        registerAccelerator: false,
        click: () => runCommand(command),
      }))
  const quitItem = { id: 'quit', label: 'Quit Spinney', accelerator: `${MODIFIER}+Q`, click: quit }
  // Outside macOS the usual keys of these roles (Ctrl+C, Ctrl+Z, Ctrl+R) belong to the terminal.
  const editRoles = (['undo', 'redo', 'cut', 'copy', 'paste', 'selectAll'] as const).map((role) => ({
    role,
    registerAccelerator: IS_MAC,
  }))
  const appMenu: MenuItemConstructorOptions = {
    label: 'Spinney',
    submenu: [{ role: 'about' }, SEPARATOR, { role: 'hide' }, { role: 'hideOthers' }, SEPARATOR, quitItem],
  }
  Menu.setApplicationMenu(
    Menu.buildFromTemplate([
      ...(IS_MAC ? [appMenu] : []),
      { label: 'File', submenu: [...commands('File'), ...(IS_MAC ? [] : [SEPARATOR, quitItem])] },
      { label: 'Edit', submenu: editRoles },
      {
        label: 'View',
        submenu: [
          ...commands('View'),
          SEPARATOR,
          { role: 'zoomIn' },
          { role: 'zoomOut' },
          { role: 'resetZoom' },
          { role: 'togglefullscreen' },
          SEPARATOR,
          { role: 'reload', accelerator: 'CmdOrCtrl+Alt+Shift+R' },
          { role: 'toggleDevTools', accelerator: 'CmdOrCtrl+Alt+Shift+I' },
        ],
      },
      { label: 'Go', submenu: commands('Go') },
      ...(IS_MAC ? [{ role: 'windowMenu' } as const] : []),
    ]),
  )
}
