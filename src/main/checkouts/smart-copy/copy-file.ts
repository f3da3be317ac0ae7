// Copying one thing by the cheapest means that the system has.
import {
  chmodSync,
  closeSync,
  constants,
  copyFileSync,
  fchmodSync,
  fstatSync,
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
/** A listed file may since have become a link or a pipe. Windows has neither flag, which then count as 0. */
export const OPEN_WHAT_IS_THERE = constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK
/** Up to here, reading and writing beats the system's copy, which costs several more calls a file. */
const buffer = Buffer.allocUnsafeSlow(256 * 1024)

/** Linux's request to share a file's blocks. Other processors number it differently, and go the longer way. */
const FICLONE =
  process.platform === 'linux' && /64$/.test(process.arch) && !/ppc|mips/.test(process.arch)
    ? 0x40049409
    : null

export const native = (
  library: string,
  signature: string,
): ReturnType<ReturnType<typeof Koffi.load>['func']> =>
  (createRequire(import.meta.url)('koffi') as typeof Koffi).load(library).func(signature)

let ioctl: ((target: number, request: number, source: number) => number) | null | undefined
let clonefile: ((source: string, target: string, flags: number) => number) | undefined

/** Clones a file or a whole folder in one call. Only macOS can. */
export function cloneWhole(source: PathLike, target: PathLike): boolean {
  try {
    clonefile ??= native('libSystem.B.dylib', 'int clonefile(const char *, const char *, uint32_t)')
    return clonefile(source.toString(), target.toString(), CLONE_NOFOLLOW) === 0
  } catch {
    return false
  }
}

/** Node's own reflink also sets the owner, mode and times, each a write to the file system's journal. */
function canReflinkOpenFiles(): boolean {
  try {
    if (ioctl === undefined)
      ioctl = FICLONE ? native('libc.so.6', 'int ioctl(int, unsigned long, int)') : null
  } catch {
    ioctl = null
  }
  return ioctl !== null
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

/** The umask and default ACLs treat all files of one copy alike, so one file of each mode is looked at. */
export type ModesKept = Map<number, boolean>

function copyOpened(input: number, target: PathLike, stats: Stats, reflink: boolean, kept: ModesKept): void {
  const output = openSync(target, 'wx', stats.mode & 0o777)
  try {
    const shared = reflink && stats.size > 0 && ioctl?.(output, FICLONE!, input) === 0
    for (let left = shared ? 0 : stats.size; left > 0;) {
      const length = readSync(input, buffer, 0, buffer.length, null)
      if (length === 0) break
      const written = writeSync(output, buffer, 0, length)
      if (written < length) writeFileSync(output, buffer.subarray(written, length))
      left -= length
    }
    const mode = stats.mode & 0o7777
    if (!kept.has(mode)) kept.set(mode, (fstatSync(output).mode & 0o7777) === mode)
    if (!kept.get(mode)) fchmodSync(output, mode)
    futimesSync(output, seconds(stats.atimeMs), seconds(stats.mtimeMs))
  } finally {
    closeSync(output)
  }
}

/**
 * Returns what the source was as it was copied, or null if it is no plain file any more. Where a reflink is
 * refused, this falls back to a plain copy by itself.
 */
export function copyFile(
  source: PathLike,
  target: PathLike,
  method: CopyMethod,
  kept: ModesKept,
): Stats | null {
  const input = openSync(source, OPEN_WHAT_IS_THERE)
  try {
    const stats = fstatSync(input)
    const reflink = method === 'reflink'
    if (!stats.isFile()) return null
    if (method === 'clone' && cloneWhole(source, target)) return stats
    if (reflink ? canReflinkOpenFiles() : stats.size <= buffer.length) {
      copyOpened(input, target, stats, reflink, kept)
    } else {
      copyFileSync(source, target, constants.COPYFILE_EXCL | constants.COPYFILE_FICLONE)
      if (stats.mode & 0o7000) chmodSync(target, stats.mode & 0o7777)
      utimesSync(target, seconds(stats.atimeMs), seconds(stats.mtimeMs))
    }
    return stats
  } finally {
    closeSync(input)
  }
}
