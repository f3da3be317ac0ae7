// The worker's side of checking an earlier copy against its source.
import { chmodSync, readFileSync, rmSync } from 'node:fs'
import { posix } from 'node:path'
import { folderOf, namesIn, pathIn, reasonToLeaveOut, statOf } from './entries.ts'
import type { CopiedFolder, Jobs, Stamp } from './jobs.ts'

/** A folder's change time covers the names in it, so nothing has to be listed. */
export function findStale({ source, target, recordFiles, checkCopies }: Jobs['check']['input']): Stamp[] {
  const isStale = ([path, inode, changedAt, size, copyChangedAt]: Stamp): boolean => {
    const stats = statOf(pathIn(source, path))
    if (!stats || stats.ctimeMs !== changedAt || stats.ino !== inode) return true
    if (copyChangedAt < 0) return false
    if (copyChangedAt > 0) return statOf(pathIn(target, path))?.ctimeMs !== copyChangedAt
    return stats.size !== size || (checkCopies && statOf(pathIn(target, path))?.size !== size)
  }
  return recordFiles.flatMap((file) => (JSON.parse(readFileSync(file, 'utf8')) as Stamp[]).filter(isStale))
}

export function pruneStale(job: Jobs['prune']['input']): Jobs['prune']['output'] {
  const replaced = new Set<string>()
  const folders = new Map<string, CopiedFolder>()
  const isReplaced = (path: string): boolean =>
    path !== '.' && (replaced.has(path) || isReplaced(posix.dirname(path)))

  function reopen(path: string): void {
    const stats = statOf(pathIn(job.source, path))
    if (path === '.' || folders.has(path) || !stats) return
    chmodSync(pathIn(job.target, path), 0o700)
    folders.set(path, folderOf(job, path, stats))
  }

  function replace(path: string): void {
    reopen(posix.dirname(path))
    rmSync(pathIn(job.target, path), { recursive: true, force: true })
    replaced.add(path)
  }

  // A folder sorts before what is in it, so nothing is ever reached through a folder that became a link.
  for (const path of job.stale.sort()) {
    if (isReplaced(path)) continue
    const [source, target] = [pathIn(job.source, path), pathIn(job.target, path)]
    const names = statOf(source)?.isDirectory() && statOf(target)?.isDirectory() ? namesIn(source) : null
    if (!names || reasonToLeaveOut(source, names)) {
      replace(path)
      continue
    }
    reopen(path)
    for (const name of onlyInOne(names, namesIn(target))) replace(`${path}/${name}`)
  }
  return { paths: [...replaced], folders: [...folders.values()] }
}

function onlyInOne(first: string[], second: string[]): string[] {
  const names = new Set(first)
  for (const name of second) if (!names.delete(name)) names.add(name)
  return [...names]
}
