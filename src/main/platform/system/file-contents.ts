// Proofs that a file's bytes exist somewhere else. They block, so they run in a worker, and none follows a link.
import { createHash, type Hash } from 'node:crypto'
import { closeSync, lstatSync, openSync, readlinkSync, readSync, rmdirSync, rmSync } from 'node:fs'
import { posix } from 'node:path'
import { onDisk, readFolder } from './file-names.ts'

const chunk = Buffer.allocUnsafe(1024 * 1024)

/** Null if it cannot be read. */
function hashOf(hash: Hash, file: string | Buffer): string | null {
  let input: number | undefined
  try {
    input = openSync(file, 'r')
    for (let length = readSync(input, chunk); length > 0; length = readSync(input, chunk))
      hash.update(chunk.subarray(0, length))
    return hash.digest('hex')
  } catch {
    return null
  } finally {
    if (input !== undefined) closeSync(input)
  }
}

function digestOf(root: string, path: string): string | null {
  try {
    return lstatSync(onDisk(root, path)).isFile() ? hashOf(createHash('sha256'), onDisk(root, path)) : null
  } catch {
    return null
  }
}

/** Null for what is not a readable, plain file. */
export function digests(root: string, paths: string[]): (string | null)[] {
  return paths.map((path) => digestOf(root, path))
}

function isUntouchedCopy(root: string, original: string, path: string): boolean {
  const [copy, source] = [lstatSync(onDisk(root, path)), lstatSync(onDisk(original, path))]
  if (copy.isSymbolicLink())
    return readlinkSync(onDisk(root, path), 'hex') === readlinkSync(onDisk(original, path), 'hex')
  if (copy.isDirectory()) {
    const inside = readFolder(root, path).map(({ name }) => `${path}/${name}`)
    const sameCount = source.isDirectory() && readFolder(original, path).length === inside.length
    return sameCount && inside.every((each) => isUntouchedCopy(root, original, each))
  }
  // The same time tells a copy that Spinney made from a file that someone saved in both places.
  if (copy.size !== source.size || Math.abs(copy.mtimeMs - source.mtimeMs) >= 1) return false
  const digest = digestOf(root, path)
  return digest !== null && digest === digestOf(original, path)
}

/** Those of `paths` that are, whole, as they are in `original`. */
export function sameTrees(root: string, original: string, paths: string[]): string[] {
  return paths.filter((path) => {
    try {
      return isUntouchedCopy(root, original, path)
    } catch {
      return false
    }
  })
}

export interface Blob {
  path: string
  mode: string
  object: string
}

const [ALL_RIGHTS, READS_AND_WRITES] = [0o777, 0o666]

function isBlob(root: string, { path, mode, object }: Blob, usualMode: number): boolean {
  const stats = lstatSync(onDisk(root, path))
  const sameMode =
    (stats.mode & ALL_RIGHTS) === (usualMode & (mode === '100755' ? ALL_RIGHTS : READS_AND_WRITES))
  if (!stats.isFile() || !mode.startsWith('100') || !sameMode) return false
  const hash = createHash(object.length === 64 ? 'sha256' : 'sha1').update(`blob ${stats.size}\0`)
  return hashOf(hash, onDisk(root, path)) === object
}

function foldersAbove(paths: string[]): Set<string> {
  const folders = new Set<string>()
  for (const path of paths)
    for (let above = posix.dirname(path); above !== '.'; above = posix.dirname(above)) folders.add(above)
  return folders
}

/**
 * The files whose very bytes are these Git blobs. `git status` is no such proof: it can be told not to look, and a
 * filter may strip a notebook's results before it does. `usualMode` is that of a folder that Git made; what has
 * other rights would not get them back.
 */
export function filesMatchingBlobs(root: string, blobs: Blob[], usualMode: number): string[] {
  const byPath = new Map(blobs.map((blob) => [blob.path, blob]))
  const folders = foldersAbove([...byPath.keys()])
  const isUsual = (folder: string): boolean =>
    (lstatSync(onDisk(root, folder)).mode & ALL_RIGHTS) === (usualMode & ALL_RIGHTS)
  const matchesIn = (prefix: string): string[] =>
    readFolder(root, prefix).flatMap(({ name, isFolder }) => {
      const path = prefix + name
      if (isFolder) return folders.has(path) && isUsual(path) ? matchesIn(`${path}/`) : []
      const blob = byPath.get(path)
      return blob && isBlob(root, blob, usualMode) ? [path] : []
    })
  return matchesIn('')
}

/** Deletes these files, and the folders that this leaves empty. */
export function dropFiles(root: string, paths: string[]): void {
  for (const path of paths) rmSync(onDisk(root, path), { force: true })
  for (const folder of [...foldersAbove(paths)].sort().reverse())
    if (readFolder(root, folder).length === 0) rmdirSync(onDisk(root, folder))
}
