// A setup that runs again may write over what someone has made since. Its writes cannot be told from an edit made
// while it ran, so the newer text stays, and the older is kept in the data folder.
import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { z } from 'zod'
import { listSome } from '../../../shared/text.ts'
import { unsavedFiles } from '../../checkouts/ignored/index.ts'
import { listDotenvFiles } from '../../checkouts/isolation/index.ts'
import { readStatus, type Git } from '../../platform/git/index.ts'
import { encode, type RecordFormat } from '../../platform/store/index.ts'
import { deleteFolder, folderJob, onDisk } from '../../platform/system/index.ts'
import { readIntent, writeIntent } from './intents.ts'
import type { PreparationJob, StepDeps } from './steps.ts'

const RECORDED = { files: 500, bytes: 5_000_000 }
const PROTECTED = { files: 20_000, bytes: 500_000_000 }

/** The first release recorded sizes and times, which prove nothing. */
const OUTPUT: RecordFormat<Record<string, { digest?: string | null }>> = {
  what: 'the files that a setup made',
  schema: z.record(z.string(), z.object({ digest: z.string().nullish() })),
}

type Job = Pick<PreparationJob, 'project' | 'worktree' | 'progress'>

/** The files of which Git has no copy. */
async function outsideGit(
  git: Git,
  { worktree: { path }, setup }: PreparationJob,
  limits: typeof PROTECTED,
): Promise<string[]> {
  const uncommitted = (await readStatus(git, path)).map((entry) => entry.path.replace(/\/$/, ''))
  return unsavedFiles(git, path, uncommitted, setup.disposable, limits)
}

/** After a worktree's first setup, so that a restore knows the setup's output when it comes again. */
export async function recordSetupOutput({ git, store }: StepDeps, job: PreparationJob): Promise<void> {
  const { worktree } = job
  const paths = await outsideGit(git, job, RECORDED)
  if (paths.length === 0) return
  const digests = await folderJob('digests', worktree.path, paths)
  const output = Object.fromEntries(paths.map((path, index) => [path, { digest: digests[index] }]))
  store.run('REPLACE INTO preparedFiles VALUES (?, ?)', worktree.id, encode(OUTPUT, output))
}

/** Before the commands: copies the dotenv files, and in a restore all that came back outside Git. */
export async function protectFiles({ git, home, store }: StepDeps, job: PreparationJob): Promise<void> {
  const { id, path } = job.worktree
  const paths = readIntent(store, id)?.restored
    ? await outsideGit(git, job, PROTECTED)
    : (await listDotenvFiles(git, path)).filter((file) => existsSync(join(path, file)))
  if (paths.length === 0) return
  const folder = join(home, 'replaced-files', `${id}-${Date.now()}`)
  await folderJob('copyPaths', path, folder, paths).catch(async (error: unknown) => {
    await deleteFolder(folder)
    throw error
  })
  writeIntent(store, id, { protectedIn: folder })
}

function wasOnlyAddedTo(before: string, now: string, path: string): boolean {
  const old = readFileSync(onDisk(before, path))
  return readFileSync(onDisk(now, path)).subarray(0, old.length).equals(old)
}

/**
 * After the commands, however they ended. In a restore the user's version goes back where the new one is known to be
 * the setup's: it is the main checkout's file, or what the setup wrote the first time.
 */
export async function reviewProtected(
  { store }: StepDeps,
  { project, worktree, progress }: Job,
): Promise<void> {
  const { protectedIn: folder, restored } = readIntent(store, worktree.id) ?? {}
  if (!folder) return
  const files = await folderJob('listFiles', folder, [''])
  const paths = files.map(({ path }) => path)
  const [before = [], now = [], inMain = []] = await Promise.all(
    [folder, worktree.path, project.path].map((root) => folderJob('digests', root, paths)),
  )
  const sql = 'SELECT files FROM preparedFiles WHERE worktreeId = ?'
  const output = store.read(OUTPUT, store.get<{ files: string }>(sql, worktree.id)?.files) ?? {}

  const [putBack, replaced]: [string[], string[]] = [[], []]
  for (const [index, { path, bytes }] of files.entries()) {
    const digest = now[index]
    if (digest === before[index]) continue
    if (restored && digest && [inMain[index], output[path]?.digest].includes(digest)) putBack.push(path)
    else if (!digest || bytes > RECORDED.bytes || !wasOnlyAddedTo(folder, worktree.path, path))
      replaced.push(path)
  }
  if (putBack.length > 0) await folderJob('copyPaths', folder, worktree.path, putBack)
  writeIntent(store, worktree.id, { protectedIn: undefined })
  if (replaced.length === 0) return deleteFolder(folder)
  const isReplaced = new Set(replaced)
  await folderJob(
    'dropFiles',
    folder,
    paths.filter((path) => !isReplaced.has(path)),
  )
  progress.warn(`The setup rewrote ${listSome(replaced)}. What was there before is kept in ${folder}.`)
}
