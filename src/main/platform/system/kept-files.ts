// Copies of files that a step is about to take away. They lie in the data folder for 30 days.
import { existsSync, readdirSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { KEPT_MS } from '../../../shared/limits.ts'
import { deleteFolder, folderJob } from './folders.ts'

const folderIn = (home: string): string => join(home, 'kept-files')

export function newKeptFolder(home: string, worktreeId: string): string {
  return join(folderIn(home), `${worktreeId}-${Date.now()}`)
}

/** Returns the folder that holds the copies; null if there were no paths. */
export async function keepCopies(
  home: string,
  { id, path: checkout }: { id: string; path: string },
  paths: string[],
): Promise<string | null> {
  if (paths.length === 0) return null
  const folder = newKeptFolder(home, id)
  await folderJob('copyPaths', checkout, folder, paths)
  return folder
}

export async function dropExpiredCopies(home: string): Promise<void> {
  for (const name of existsSync(folderIn(home)) ? readdirSync(folderIn(home)) : []) {
    const folder = join(folderIn(home), name)
    if (statSync(folder).ctimeMs + KEPT_MS < Date.now()) await deleteFolder(folder)
  }
}
