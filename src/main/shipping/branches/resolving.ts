// Settling one conflict. Its files are copied away first, and the index is written last, so that a failure leaves
// the conflict open.
import { rmdirSync, unlinkSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { SpinneyError } from '../../../shared/errors.ts'
import type { Resolved } from '../../../shared/methods/paused.ts'
import type { Held } from '../../checkouts/worktrees/index.ts'
import {
  GITLINK,
  refuseOverwriting,
  resolveCommit,
  runOnPaths,
  setIndexEntries,
  withIndexCopy,
  type HeldGit,
} from '../../platform/git/index.ts'
import { isTaken, keepCopies, onDisk, readFolder } from '../../platform/system/index.ts'
import type { Entry } from './conflict-entries.ts'
import { withLinesOf } from './conflict-lines.ts'
import { statsInside, type FoundConflict } from './conflicts.ts'
import type { GitSide } from './paused-sides.ts'

type File = Entry & { path: string }

/** The line that takes a path out of an index, with all its stages. `like` is any object id of the repository. */
export function removalOf(path: string, like: string): string {
  return `0 ${'0'.repeat(like.length)}\t${path}`
}

/** As Git does, it takes along the folders that this empties. */
function removeFile(checkout: string, path: string): void {
  unlinkSync(onDisk(checkout, path))
  for (let folder = dirname(path); folder !== '.'; folder = dirname(folder)) {
    if (readFolder(checkout, folder).length > 0) return
    rmdirSync(onDisk(checkout, folder))
  }
}

/** Returns warnings. One that is at neither side's commit holds someone's work, and stays there. */
async function moveSubmodule(
  git: HeldGit,
  { path, object }: File,
  { entries }: FoundConflict,
): Promise<string[]> {
  const folder = join(git.checkout, path)
  if (!isTaken(join(folder, '.git'))) return []
  const head = await resolveCommit(git, folder, 'HEAD')
  if (head === object) return []
  const isAtSide = Object.values(entries.files.get(path) ?? {}).some(
    (entry?: Entry) => entry?.object === head,
  )
  const checkout = ['checkout', '--quiet', '--detach', '--no-overwrite-ignore', object]
  if (isAtSide && (await git.run(folder, checkout, { slow: true, expect: 'any' })).code === 0) return []
  return [`The folder ${path} was left as it is. Check out ${object.slice(0, 7)} there to match.`]
}

export async function takeSide(
  home: string,
  { worktree, git }: Held,
  conflict: FoundConflict,
  side: GitSide,
): Promise<Resolved> {
  const { checkout } = git
  const { paths, entries } = conflict
  const merged = await withLinesOf(git, checkout, conflict, side)
  const wanted = [...entries.files].flatMap(([path, stages]): File[] => {
    const entry = stages[side]
    return entry ? [{ path, ...(merged ?? entry) }] : []
  })
  const written = wanted.filter(({ mode }) => mode !== GITLINK).map(({ path }) => path)
  const present = paths.filter((path) => statsInside(checkout, path)?.isDirectory() === false)
  refuseOverwriting(checkout, [
    ...present.map((path) => ({ kind: 'D', path })),
    ...written.map((path) => ({ kind: 'A', path })),
  ])
  const head = await git.text(checkout, ['rev-parse', 'HEAD'])
  const lines = [
    ...paths.map((path) => removalOf(path, head)),
    ...wanted.map(({ mode, object, path }) => `${mode} ${object}\t${path}`),
  ]
  const keptIn = await keepCopies(home, worktree, present)
  await withIndexCopy(checkout, async (env) => {
    await setIndexEntries(git, checkout, lines, env)
    for (const path of present) if (!written.includes(path)) removeFile(checkout, path)
    const input = wanted.map(({ path }) => `${path}\0`).join('')
    await git.run(checkout, ['checkout-index', '--force', '-z', '--stdin'], { env, input, slow: true })
  })
  await setIndexEntries(git, checkout, lines)
  const warnings: string[] = []
  for (const file of wanted)
    if (file.mode === GITLINK) warnings.push(...(await moveSubmodule(git, file, conflict)))
  return { keptIn, warnings }
}

export async function takeAsItIs(
  git: HeldGit,
  { path, state, editable, entries }: FoundConflict,
): Promise<Resolved> {
  if (state === 'markers')
    throw new SpinneyError(
      'unresolved-conflicts',
      `Conflict markers remain in ${editable ?? path}.`,
      'Edit them out, or take a side.',
    )
  await runOnPaths(git, git.checkout, ['add', '--all', '--force'], entries.unmerged, { slow: true })
  return { keptIn: null, warnings: [] }
}
