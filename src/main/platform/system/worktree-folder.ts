// Where worktrees go unless the user says. node-gyp and many scripts break on a space, and Windows on a long path.

import { execFileSync } from 'node:child_process'
import { createHash } from 'node:crypto'
import { existsSync, mkdirSync, rmdirSync } from 'node:fs'
import { homedir, userInfo } from 'node:os'
import { posix, win32 } from 'node:path'
import { usualDataFolder } from '../../../sockets/data-folder.ts'
import { isInside, realPath } from './paths.ts'

const NAME = 'spinney-worktrees'

interface Places {
  platform: string
  userHome: string
  /** A data folder that the user chose, so as to keep one Spinney apart from another. */
  chosenHome: string | null
}

const hasSpace = (path: string): boolean => /\s/.test(path)

export function worktreeFolderAmong({ platform, userHome, chosenHome }: Places): string {
  const path = platform === 'win32' ? win32 : posix
  if (chosenHome && !hasSpace(chosenHome)) return path.join(chosenHome, 'worktrees')
  // Elsewhere only an administrator may write outside a home, and a home's name seldom has a space.
  if (platform !== 'win32' || !hasSpace(userHome)) return path.join(userHome, NAME)
  const user = createHash('sha256').update(userHome).digest('hex').slice(0, 4)
  return path.join(path.parse(userHome).root, `${NAME}-${user}`)
}

export function usualWorktreeFolder(home: string): string {
  const chosenHome = home === realPath(usualDataFolder()) ? null : home
  return worktreeFolderAmong({ platform: process.platform, userHome: homedir(), chosenHome })
}

/** Every user may change what lies at the root of a Windows drive, and worktrees hold dotenv files. */
export function makeUsualWorktreeFolder(home: string): string {
  const folder = usualWorktreeFolder(home)
  if (existsSync(folder) || isInside(homedir(), folder) || isInside(home, folder)) return folder
  mkdirSync(folder)
  try {
    const onlyOwner = ['/inheritance:r', '/grant:r', `${userInfo().username}:(OI)(CI)F`]
    execFileSync('icacls.exe', [folder, ...onlyOwner], { windowsHide: true })
  } catch (error) {
    rmdirSync(folder)
    throw error
  }
  return folder
}
