// Copying one thing by the cheapest means that the system has.
import {
  chmodSync,
  closeSync,
  constants,
  copyFileSync,
  fchmodSync,
  futimesSync,
  openSync,
  readSync,
  rmSync,
  utimesSync,
  writeFileSync,
  writeSync,
  type PathLike,
  type Stats,
} from 'node:fs'
import { createRequire } from 'node:module'
import type Koffi from 'koffi'
import type { CopyMethod } from './jobs.ts'

const CLONE_NOFOLLOW = 1
/** Up to here, reading and writing beats the system's copy, which costs several more calls a file. */
const buffer = Buffer.allocUnsafeSlow(256 * 1024)

let clonefile: ((source: string, target: string, flags: number) => number) | undefined

/** Clones a file or a whole folder in one call. Only macOS can. */
export function cloneWhole(source: PathLike, target: PathLike): boolean {
  try {
    clonefile ??= (createRequire(import.meta.url)('koffi') as typeof Koffi)
      .load('libSystem.B.dylib')
      .func('int clonefile(const char *, const char *, uint32_t)')
    return clonefile(source.toString(), target.toString(), CLONE_NOFOLLOW) === 0
  } catch {
    return false
  }
}

/** Tries a clone of `source`, a file, and leaves nothing at `target`. */
export function probeMethod(source: string, target: string): CopyMethod {
  try {
    if (process.platform === 'darwin') return cloneWhole(source, target) ? 'clone' : 'plain'
    copyFileSync(source, target, constants.COPYFILE_FICLONE_FORCE)
    return 'reflink'
  } catch {
    return 'plain'
  } finally {
    rmSync(target, { force: true })
  }
}

/** Node cuts a time off at the microsecond, so half of one keeps it from slipping into the one before. */
export function seconds(milliseconds: number): number | Date {
  return milliseconds < 0 ? new Date(milliseconds) : milliseconds / 1000 + 4e-7
}

function copySmall(source: PathLike, target: PathLike, stats: Stats): void {
  const input = openSync(source, constants.O_RDONLY)
  let output: number | undefined
  try {
    output = openSync(target, 'wx', stats.mode & 0o777)
    for (let left = stats.size; left > 0;) {
      const length = readSync(input, buffer, 0, buffer.length, null)
      if (length === 0) break
      const written = writeSync(output, buffer, 0, length)
      if (written < length) writeFileSync(output, buffer.subarray(written, length))
      left -= length
    }
    fchmodSync(output, stats.mode & 0o7777)
    futimesSync(output, seconds(stats.atimeMs), seconds(stats.mtimeMs))
  } finally {
    closeSync(input)
    if (output !== undefined) closeSync(output)
  }
}

/** Where a reflink is refused, this falls back to a plain copy by itself. */
export function copyFile(source: PathLike, target: PathLike, stats: Stats, method: CopyMethod): void {
  if (method === 'clone' && cloneWhole(source, target)) return
  if (method !== 'reflink' && stats.size <= buffer.length) return copySmall(source, target, stats)
  copyFileSync(source, target, constants.COPYFILE_EXCL | constants.COPYFILE_FICLONE)
  if (stats.mode & 0o7000) chmodSync(target, stats.mode & 0o7777)
  utimesSync(target, seconds(stats.atimeMs), seconds(stats.mtimeMs))
}
