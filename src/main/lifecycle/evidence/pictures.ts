import { readdir, rm } from 'node:fs/promises'
import { join } from 'node:path'

/** It has a folder for each deep check of the worktree. */
export const picturesFolder = (home: string, worktreeId: string): string => join(home, 'pictures', worktreeId)

export async function dropPictures(home: string, worktreeId: string, keep?: string): Promise<void> {
  const folder = picturesFolder(home, worktreeId)
  const names = keep ? await readdir(folder).catch(() => []) : ['.']
  for (const name of names) if (name !== keep) await rm(join(folder, name), { recursive: true, force: true })
}
