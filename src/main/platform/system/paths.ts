import { lstatSync, realpathSync } from 'node:fs'
import { homedir } from 'node:os'
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path'
import { onDisk } from './file-names.ts'

/** True for the folder itself too. */
export function isInside(folder: string, path: string): boolean {
  const way = relative(folder, path)
  return way !== '..' && !way.startsWith(`..${sep}`) && !isAbsolute(way)
}

/** Where `path` is after the folder `from` has become `to`. */
export function movedWith(from: string, to: string, path: string): string {
  return isInside(from, path) ? join(to, relative(from, path)) : path
}

/** Resolves links in as much of the path as exists. */
export function realPath(path: string): string {
  const absolute = resolve(path)
  try {
    return realpathSync.native(absolute)
  } catch {
    const parent = dirname(absolute)
    return parent === absolute ? absolute : join(realPath(parent), basename(absolute))
  }
}

/** Unlike `existsSync`, true for a dangling link. */
export function isTaken(path: string): boolean {
  try {
    lstatSync(onDisk(path))
    return true
  } catch {
    return false
  }
}

export function fromHome(path: string): string {
  return resolve(homedir(), path.replace(/^~(?=$|[\\/])/, '.'))
}
