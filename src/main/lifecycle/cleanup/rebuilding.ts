// Some entries have no checkout to move back: that of a worktree whose folder was missing, and those of the first
// release, which copied only the changes. For them one is put together in the trash.
import { existsSync, mkdirSync, readdirSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { isUntrustedFork, type Worktrees } from '../../checkouts/worktrees/index.ts'
import type { Foundations } from '../../platform/foundations.ts'
import { readIndex, removeWorktree } from '../../platform/git/index.ts'
import { deleteFolder, folderJob, isTaken, replaceFile } from '../../platform/system/index.ts'
import type { Entries, Entry } from './entries.ts'
import { envFor, writeTracked } from './slimming.ts'

type Deps = Foundations & { entries: Entries; worktrees: Worktrees }

export const needsRebuilding = ({ moved, worktree }: Entry): boolean => !moved || worktree.missing

/** Returns the checkout's folder. It can be repeated. */
export async function rebuild({ git, entries }: Deps, entry: Entry): Promise<string> {
  const { folder, inHome: files, gitDir } = entries.placesOf(entry)
  const layOver = async (part: string, target: string): Promise<void> => {
    const source = join(folder, part)
    if (existsSync(source)) await folderJob('copyPaths', source, target, readdirSync(source))
  }
  mkdirSync(files, { recursive: true })
  if (!entry.moved) {
    await layOver('git', gitDir)
    replaceFile(join(gitDir, 'commondir'), '../..\n')
  }
  const index = await readIndex(git, files, { env: envFor(gitDir, files), untrusted: true })
  const absent = index
    .filter(({ tag }) => /^h$/i.test(tag))
    .map(({ path }) => path)
    .filter((path) => !entry.deleted?.includes(path) && !isTaken(join(folder, 'files', path)))
  await writeTracked(git, gitDir, files, absent, !isUntrustedFork(entry.worktree))
  for (const part of ['files', 'ignored']) await layOver(part, files)
  return files
}

/** Brings an entry that the first release left half-way to rest. False if its worktree was never deleted. */
export async function settleReleased({ git, entries, worktrees }: Deps, entry: Entry): Promise<boolean> {
  const { id, path, missing } = entry.worktree
  const aside = join(dirname(path), `.spinney-deleting-${entry.id}`)
  if (entry.state === 'saving') return false
  if (entry.state === 'removing') {
    if (!missing && !existsSync(aside)) return false
    await removeWorktree(git, entries.placesOf(entry).commonDir, path, 'moved-away')
    worktrees.forget(id)
  }
  entries.save(entry, 'erasing')
  if (existsSync(aside)) await deleteFolder(aside)
  return true
}
