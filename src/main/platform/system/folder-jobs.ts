// Work on whole folders. All of it blocks, so it runs in a worker, and none of it follows a link.
import {
  chmodSync,
  constants,
  copyFileSync,
  lstatSync,
  mkdirSync,
  readlinkSync,
  rmSync,
  symlinkSync,
  utimesSync,
} from 'node:fs'
import { dirname, join } from 'node:path'
import { digests, dropFiles, filesMatchingBlobs, sameTrees } from './file-contents.ts'
import { onDisk, readFolder } from './file-names.ts'
import { listFiles, survey } from './folder-survey.ts'

function makeWritable(folder: string): void {
  chmodSync(onDisk(folder), 0o700)
  for (const { name, isFolder } of readFolder(folder)) if (isFolder) makeWritable(join(folder, name))
}

function deleteAll(path: string): void {
  const options = { recursive: true, force: true, maxRetries: 2 }
  try {
    rmSync(onDisk(path), options)
  } catch {
    // Some package managers make their folders read-only.
    makeWritable(path)
    rmSync(onDisk(path), options)
  }
}

function deletePaths(root: string, paths: string[]): void {
  for (const path of paths) deleteAll(join(root, path))
}

function measure(root: string): { bytes: number; hardLinked: boolean } {
  const total = { bytes: 0, hardLinked: false }
  const pending = [root]
  for (let path = pending.pop(); path !== undefined; path = pending.pop()) {
    try {
      const stats = lstatSync(onDisk(path))
      total.bytes += stats.blocks * 512 || stats.size
      if (stats.isDirectory()) for (const { name } of readFolder(path)) pending.push(join(path, name))
      else total.hardLinked ||= stats.nlink > 1
    } catch {
      // A size is only a guide, and files come and go while it is taken.
    }
  }
  return total
}

/** Those of the paths that take at least `minBytes`, and that are untouched copies of `original`'s. */
function largeCopies(root: string, original: string, paths: string[], minBytes: number): string[] {
  const large = paths.filter((path) => measure(join(root, path)).bytes >= minBytes)
  return sameTrees(root, original, large)
}

function copyOver(sourcePath: string, targetPath: string): void {
  const [source, target] = [onDisk(sourcePath), onDisk(targetPath)]
  const stats = lstatSync(source, { throwIfNoEntry: false })
  if (!stats) return
  if (!stats.isDirectory() || !lstatSync(target, { throwIfNoEntry: false })?.isDirectory())
    rmSync(target, { recursive: true, force: true })
  if (stats.isSymbolicLink()) symlinkSync(readlinkSync(source, 'buffer'), target)
  else if (stats.isDirectory()) {
    mkdirSync(target, { recursive: true })
    for (const { name } of readFolder(sourcePath)) copyOver(join(sourcePath, name), join(targetPath, name))
  } else if (stats.isFile()) {
    copyFileSync(source, target, constants.COPYFILE_FICLONE)
    utimesSync(target, stats.atime, stats.mtime)
  }
}

/** Copies these files and folders from one root to another, over whatever is there. */
function copyPaths(from: string, to: string, paths: string[]): void {
  mkdirSync(to, { recursive: true, mode: 0o700 })
  for (const path of paths) {
    mkdirSync(onDisk(dirname(join(to, path))), { recursive: true })
    copyOver(join(from, path), join(to, path))
  }
}

export const folderJobs = {
  deleteAll,
  deletePaths,
  measure,
  copyPaths,
  survey,
  listFiles,
  digests,
  largeCopies,
  filesMatchingBlobs,
  dropFiles,
}
export type FolderJobs = typeof folderJobs
