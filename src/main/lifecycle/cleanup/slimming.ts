// Frees the space of a worktree that is in the trash. Only what is proven to exist elsewhere is dropped: a folder
// that its tool makes again, an untouched copy of the main checkout's, and a file whose bytes Git holds.
import { existsSync, readFileSync, statSync } from 'node:fs'
import type { Projects } from '../../checkouts/projects/index.ts'
import { gitForUnlisted } from '../../checkouts/worktrees/index.ts'
import type { Foundations } from '../../platform/foundations.ts'
import { readIndex, type Git } from '../../platform/git/index.ts'
import { folderJob, replaceFile } from '../../platform/system/index.ts'
import type { Entries, Entry, Places } from './entries.ts'

type Deps = Foundations & { entries: Entries; projects: Projects }

/** The main checkout's file may change or go before the restore, which is too high a price for less room than this. */
const SMALLEST_DROPPED_COPY = 10_000_000

export const envFor = (gitDir: string, files: string): Record<string, string> => ({
  GIT_DIR: gitDir,
  GIT_WORK_TREE: files,
})

async function dropTracked(git: Git, { gitDir, dropped }: Places, files: string): Promise<void> {
  if (existsSync(dropped)) return
  const index = await readIndex(git, files, { env: envFor(gitDir, files), untrusted: true })
  // Git reads its attributes from the disk while it writes the others back.
  const plain = index.filter(({ tag, path }) => tag === 'H' && !path.endsWith('.gitattributes'))
  const paths = await folderJob('filesMatchingBlobs', files, plain, statSync(gitDir).mode)
  replaceFile(dropped, JSON.stringify(paths))
  await folderJob('dropFiles', files, paths)
}

/** Returns what the entry then takes on disk. */
export async function slim({ git, entries, projects }: Deps, entry: Entry): Promise<number> {
  const places = entries.placesOf(entry)
  const { folder, files, beside, gitDir } = places
  if (entry.moved && files && !entry.worktree.missing) {
    const { disposable, included } = entry.moved
    const main = projects.get(entry.worktree.projectId).path
    const others = included.filter((path) => !disposable.includes(path))
    const copies =
      others.length > 0 ? await folderJob('largeCopies', files, main, others, SMALLEST_DROPPED_COPY) : []
    if (disposable.length + copies.length > 0)
      await folderJob('deletePaths', files, [...disposable, ...copies])
    await dropTracked(git, places, files)
  }
  const sizes = await Promise.all(
    [folder, beside, gitDir].filter(existsSync).map((path) => folderJob('measure', path)),
  )
  return sizes.reduce((sum, { bytes }) => sum + bytes, 0)
}

/** Writes tracked files into a checkout that is still in the trash. With `filters` off, no program alters them. */
export async function writeTracked(
  git: Git,
  gitDir: string,
  files: string,
  paths: string[],
  filters: boolean,
): Promise<void> {
  if (paths.length === 0) return
  const asStored = filters ? [] : ['-c', 'core.autocrlf=false']
  // Forced, since an earlier try may have left a file cut short.
  await gitForUnlisted(git, files).run(
    files,
    [...asStored, 'checkout-index', '--force', '--index', '-z', '--stdin'],
    {
      env: envFor(gitDir, files),
      input: paths.map((path) => `${path}\0`).join(''),
      untrusted: !filters,
      slow: true,
    },
  )
}

/** Undoes what `slim` did to the tracked files. */
export async function refill(git: Git, { gitDir, dropped }: Places, files: string): Promise<void> {
  if (existsSync(dropped))
    await writeTracked(git, gitDir, files, JSON.parse(readFileSync(dropped, 'utf8')), false)
}
