import { createHash } from 'node:crypto'
import { chmodSync, lstatSync, mkdirSync, realpathSync } from 'node:fs'
import { homedir, tmpdir } from 'node:os'
import { join, resolve } from 'node:path'
import { messageOf, SpinneyError } from '../shared/errors.ts'
import type { Service } from './protocols.ts'

/** macOS allows 104 bytes, with the terminator. */
const MAX_SOCKET_PATH_BYTES = 100

export function usualDataFolder(): string {
  if (process.platform === 'darwin') return join(homedir(), 'Library', 'Application Support', 'Spinney')
  if (process.platform === 'win32') return join(process.env.LOCALAPPDATA ?? homedir(), 'Spinney')
  return join(process.env.XDG_DATA_HOME || join(homedir(), '.local', 'share'), 'spinney')
}

/** The folder that holds all state. It is made if it is not there. */
export function dataFolder(): string {
  const folder = resolve(process.env.SPINNEY_HOME || usualDataFolder())
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 })
    return realpathSync.native(folder)
  } catch (error) {
    throw new SpinneyError(
      'bad-data-folder',
      `Cannot use ${folder} for Spinney's data: ${messageOf(error)}`,
      'Set SPINNEY_HOME to a folder that you can write to.',
    )
  }
}

export function privateFolder(folder: string): string {
  mkdirSync(folder, { recursive: true, mode: 0o700 })
  // There the temporary folder is the user's own.
  if (process.platform === 'win32') return folder
  const stats = lstatSync(folder)
  if (!stats.isDirectory() || stats.uid !== process.getuid?.()) {
    throw new SpinneyError(
      'bad-data-folder',
      `${folder} is not a folder of yours.`,
      'Remove it, then try again.',
    )
  }
  if (stats.mode & 0o077) chmodSync(folder, 0o700)
  return folder
}

const digestOf = (home: string): string => createHash('sha256').update(home).digest('hex').slice(0, 16)

/** The same for every host of this data folder, since agents outlive hosts. */
export function mailboxPath(home: string): string {
  const temporary = { win32: tmpdir(), darwin: '/private/tmp' }[process.platform as string] ?? '/tmp'
  return join(temporary, `spinney-${digestOf(home)}-mailbox`)
}

export function socketPath(home: string, name: Service): string {
  const digest = digestOf(home)
  if (process.platform === 'win32') return `\\\\.\\pipe\\spinney-${digest}-${name}`
  const fits = Buffer.byteLength(join(home, 'run', 'terminals.sock')) <= MAX_SOCKET_PATH_BYTES
  // Not TMPDIR: the app and a shell may disagree about it.
  return join(privateFolder(fits ? join(home, 'run') : `/tmp/spinney-${digest}`), `${name}.sock`)
}
