// Work on whole folders. All of it blocks, so it runs in a worker, and none of it follows a link.
import {
  chmodSync,
  constants,
  copyFileSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readlinkSync,
  rmSync,
  symlinkSync,
  utimesSync,
} from 'node:fs'
import { dirname, join } from 'node:path'

export interface FolderSurvey {
  /** Each file's size and time of last change, by its path from the root. */
  files: Record<string, { bytes: number; changedAt: number }>
  /** Folders that hold a `.git`, and bare repositories. They are not entered. */
  repositories: { path: string; inDisposable: boolean }[]
}

function makeWritable(folder: string): void {
  chmodSync(folder, 0o700)
  for (const entry of readdirSync(folder, { withFileTypes: true })) {
    if (entry.isDirectory()) makeWritable(join(folder, entry.name))
  }
}

function deleteAll(path: string): void {
  const options = { recursive: true, force: true, maxRetries: 2 }
  try {
    rmSync(path, options)
  } catch {
    // Some package managers make their folders read-only.
    makeWritable(path)
    rmSync(path, options)
  }
}

function measure(root: string): { bytes: number; hardLinked: boolean } {
  const total = { bytes: 0, hardLinked: false }
  const pending = [root]
  for (let path = pending.pop(); path !== undefined; path = pending.pop()) {
    try {
      const stats = lstatSync(path)
      total.bytes += stats.blocks * 512 || stats.size
      if (stats.isDirectory()) for (const name of readdirSync(path)) pending.push(join(path, name))
      else total.hardLinked ||= stats.nlink > 1
    } catch {
      // A size is only a guide, and files come and go while it is taken.
    }
  }
  return total
}

/**
 * Lists what is under `paths`. Files in a disposable folder, named by its name or its path, are left out; such a
 * folder is entered only to find repositories, and only if `deep`. What cannot be read throws.
 */
function survey(root: string, paths: string[], disposable: string[], deep: boolean): FolderSurvey {
  const found: FolderSurvey = { files: Object.create(null), repositories: [] }
  function visit(path: string, isFolder: boolean, wasDisposable: boolean): void {
    if (!isFolder) {
      const stats = wasDisposable ? undefined : lstatSync(join(root, path), { throwIfNoEntry: false })
      if (stats?.isFile() || stats?.isSymbolicLink())
        found.files[path] = { bytes: stats.size, changedAt: stats.mtimeMs }
      return
    }
    const inDisposable =
      wasDisposable || disposable.includes(path) || disposable.includes(path.slice(path.lastIndexOf('/') + 1))
    if (inDisposable && !deep) return
    const entries = readdirSync(join(root, path), { withFileTypes: true })
    const has = (wanted: string): boolean => entries.some(({ name }) => name === wanted)
    if (has('.git') || (!inDisposable && has('HEAD') && has('objects') && has('refs')))
      found.repositories.push({ path, inDisposable })
    else for (const entry of entries) visit(`${path}/${entry.name}`, entry.isDirectory(), inDisposable)
  }
  for (const path of paths) {
    const stats = lstatSync(join(root, path), { throwIfNoEntry: false })
    if (stats) visit(path, stats.isDirectory(), path.split('/').slice(0, -1).includes('node_modules'))
  }
  return found
}

function copyOver(source: string, target: string): void {
  const stats = lstatSync(source, { throwIfNoEntry: false })
  if (!stats) return
  if (!stats.isDirectory() || !lstatSync(target, { throwIfNoEntry: false })?.isDirectory())
    rmSync(target, { recursive: true, force: true })
  if (stats.isSymbolicLink()) symlinkSync(readlinkSync(source), target)
  else if (stats.isDirectory()) {
    mkdirSync(target, { recursive: true })
    for (const name of readdirSync(source)) copyOver(join(source, name), join(target, name))
  } else if (stats.isFile()) {
    copyFileSync(source, target, constants.COPYFILE_FICLONE)
    utimesSync(target, stats.atime, stats.mtime)
  }
}

/** Copies these files and folders from one root to another, over whatever is there. */
function copyPaths(from: string, to: string, paths: string[]): void {
  mkdirSync(to, { recursive: true, mode: 0o700 })
  for (const path of paths) {
    mkdirSync(dirname(join(to, path)), { recursive: true })
    copyOver(join(from, path), join(to, path))
  }
}

export const folderJobs = { deleteAll, measure, survey, copyPaths }
export type FolderJobs = typeof folderJobs
