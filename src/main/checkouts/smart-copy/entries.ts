// Reading a tree inside a copy worker.
import { isUtf8 } from 'node:buffer'
import { randomUUID } from 'node:crypto'
import { lstatSync, readdirSync, readFileSync, writeFileSync, type PathLike, type Stats } from 'node:fs'
import { hasCode } from '../../../shared/errors.ts'
import type { CopiedFolder, Stamp, Trees } from './jobs.ts'

/** A name that is not UTF-8 travels with each high byte as a lone surrogate, which no real name holds. */
const RAW_BYTE = 0xdc00
const IF_THERE = { throwIfNoEntry: false }
const CLOCK_TICK_MS = 20
const COARSE_CLOCK_TICK_MS = 2000

export function pathIn(root: string, path: string): PathLike {
  const full = `${root}/${path}`
  if (path.isWellFormed()) return full
  return Buffer.concat(
    [...full].map((char) =>
      char.isWellFormed() ? Buffer.from(char) : Buffer.of(char.charCodeAt(0) - RAW_BYTE),
    ),
  )
}

function rawNamesIn(folder: PathLike): string[] {
  return readdirSync(folder, 'buffer').map((name) =>
    isUtf8(name)
      ? name.toString()
      : String.fromCharCode(...[...name].map((byte) => (byte < 128 ? byte : RAW_BYTE + byte))),
  )
}

/** The names in a folder: those that it lists as plain files, and the others. */
export function listFolder(folder: PathLike): { files: string[]; others: string[] } {
  const listing = { files: [] as string[], others: [] as string[] }
  try {
    for (const entry of readdirSync(folder, { withFileTypes: true })) {
      if (entry.name.includes('\ufffd')) return { files: [], others: rawNamesIn(folder) }
      listing[entry.isFile() ? 'files' : 'others'].push(entry.name)
    }
    return listing
  } catch {
    // Where a file system lists no types, Node looks each entry up, and fails on one that has just gone.
    return { files: [], others: rawNamesIn(folder) }
  }
}

export function namesIn(folder: PathLike): string[] {
  return Object.values(listFolder(folder)).flat()
}

export function statOf(path: PathLike): Stats | undefined {
  try {
    return lstatSync(path, IF_THERE)
  } catch (error) {
    if (hasCode(error, 'ENOTDIR', 'ELOOP', 'EACCES')) return undefined
    throw error
  }
}

/** Why a folder with these names in it must not be copied, if so. */
export function reasonToLeaveOut(folder: PathLike, names: string[]): string | null {
  if (names.includes('pyvenv.cfg'))
    return 'a copied Python environment would still run the original. Create it in a setup command'
  const pointer = `${folder.toString()}/.git`
  if (
    names.includes('.git') &&
    statOf(pointer)?.isFile() &&
    /\/worktrees\//.test(readFileSync(pointer, 'utf8'))
  )
    return 'it is another worktree'
  return null
}

export function stampOf({ startedAt }: Trees, path: string, stats: Stats, copyChangedAt: number): Stamp {
  const tick = stats.ctimeMs % 1000 === 0 ? COARSE_CLOCK_TICK_MS : CLOCK_TICK_MS
  const settled = stats.ctimeMs < startedAt - tick
  return [path, stats.ino, settled ? stats.ctimeMs : -1, stats.isDirectory() ? 0 : stats.size, copyChangedAt]
}

export function folderOf(trees: Trees, path: string, stats: Stats): CopiedFolder {
  const { mode, atimeMs: accessedAt, mtimeMs: modifiedAt } = stats
  return { stamp: stampOf(trees, path, stats, -1), mode, accessedAt, modifiedAt }
}

export function saveStamps({ records }: Trees, stamps: Stamp[]): void {
  if (records && stamps.length > 0) writeFileSync(`${records}/${randomUUID()}`, JSON.stringify(stamps))
}
