// Giving up a paused operation takes back all that was done in it, so that is copied first.
import { rmSync } from 'node:fs'
import { join, sep } from 'node:path'
import { SpinneyError } from '../../../shared/errors.ts'
import type { Held } from '../../checkouts/worktrees/index.ts'
import {
  branchUnderRebase,
  changedPaths,
  gitDirOf,
  HEADS,
  occupiedPaths,
  readRebaseState,
  readStatus,
  resolveCommit,
  runOnPaths,
  unwatchedPaths,
  type Operation,
  type PathChange,
} from '../../platform/git/index.ts'
import { isTaken, keepCopies, onDisk } from '../../platform/system/index.ts'
import { startOfRebase } from './paused.ts'

const pathsOf = (entries: { path: string }[]): string[] => entries.map(({ path }) => path)

/** Git would set the branch back to where the rebase began, whatever it holds by now. */
async function refuseMovedBranch({ git }: Held): Promise<void> {
  const rebased = branchUnderRebase(gitDirOf(git.checkout))
  const tip = rebased && (await resolveCommit(git, git.checkout, HEADS + rebased.branch))
  if (!tip || tip === rebased.head || tip === (await resolveCommit(git, git.checkout, 'HEAD'))) return
  throw new SpinneyError(
    'head-moved',
    `${rebased.branch} has moved since this rebase began, and giving it up would take those commits off it.`,
    'Run `git rebase --quit` in the worktree, which leaves the branch and the files as they are.',
  )
}

/** What was committed since the rebase began and is not on the branch: resolutions, and commits made by hand. */
async function committedMeanwhile({ git }: Held, comingBack: PathChange[]): Promise<string[]> {
  const [onto] = readRebaseState(gitDirOf(git.checkout), 'onto')
  const sinceOnto = new Set(onto ? pathsOf(await changedPaths(git, git.checkout, onto, 'HEAD')) : [])
  return pathsOf(comingBack).filter((path) => sinceOnto.has(path))
}

/** Keeps what an abort replaces, and clears its way. Returns the folder of the copies; null if there are none. */
export async function prepareAbort(home: string, held: Held, operation: Operation): Promise<string | null> {
  const { worktree, git } = held
  const { path } = worktree
  await refuseMovedBranch(held)
  const changed = (await readStatus(git, path)).filter(({ status }) => status !== 'untracked')
  const comingBack = operation === 'rebase' ? await changedPaths(git, path, 'HEAD', startOfRebase(path)) : []
  const deleted = changed
    .filter(({ status }) => status === 'deleted')
    .map((entry) => ({ ...entry, kind: 'A' }))
  const isFile = (each: string): boolean => isTaken(join(path, each)) && !isTaken(join(path, each, '.git'))
  const inTheWay = occupiedPaths(path, [...comingBack, ...deleted]).filter(isFile)
  const replaced = [
    ...pathsOf(changed),
    ...inTheWay,
    ...(await unwatchedPaths(git, path)),
    ...(await committedMeanwhile(held, comingBack)),
  ]
  const folder = await keepCopies(home, worktree, [...new Set(replaced)].filter(isFile))
  if (!folder) return null

  const editedAgain = pathsOf(
    changed.filter(({ staged, status, path }) => staged === 'partly' && status !== 'deleted' && isFile(path)),
  )
  if (editedAgain.length > 0) {
    const input = editedAgain.map((each) => `${each}\0`).join('')
    const prefix = `--prefix=${join(folder, '.staged')}${sep}`
    await git.run(path, ['checkout-index', prefix, '-z', '--stdin'], { input })
    // Git refuses to abort over these, and over an untracked file.
    await runOnPaths(git, path, ['add', '--force'], editedAgain)
  }
  for (const each of inTheWay) rmSync(onDisk(path, each), { recursive: true })
  return folder
}
