// Git overwrites an ignored file without a word, and `--no-overwrite-ignore` holds only for a fast-forward.
import { lstatSync } from 'node:fs'
import { SpinneyError } from '../../../shared/errors.ts'
import { listSome } from '../../../shared/text.ts'
import { onDisk, readFolder } from '../system/index.ts'
import { changedPaths, type PathChange } from './changed-paths.ts'
import { gitDirOf } from './git-dir.ts'
import { mergeTrees } from './merge-tree.ts'
import { commitsToCome } from './rebase-state.ts'
import type { Git } from './runner.ts'

/** What is on disk where these changes would add a file, and that they do not delete anyway. */
export function occupiedPaths(checkout: string, changes: PathChange[]): string[] {
  const deleted = new Set(changes.filter(({ kind }) => kind === 'D').map(({ path }) => path))
  const deletedInAnyCase = new Map([...deleted].map((path) => [path.toLowerCase(), path]))
  const statsOf = (path: string): ReturnType<typeof lstatSync> =>
    lstatSync(onDisk(checkout, path), { throwIfNoEntry: false })
  // Where the file system ignores case, a rename of `a` to `A` finds its own file in the way.
  const goesAnyway = (path: string): boolean => {
    const gone = deletedInAnyCase.get(path.toLowerCase())
    return deleted.has(path) || (gone !== undefined && statsOf(gone)?.ino === statsOf(path)?.ino)
  }
  const holdsWork = (path: string): boolean =>
    statsOf(path)?.isDirectory()
      ? readFolder(checkout, path).some(({ name }) => holdsWork(`${path}/${name}`))
      : !goesAnyway(path)

  function inTheWayOf(added: string): string[] {
    const parts = added.split('/')
    for (let depth = 1; depth <= parts.length; depth++) {
      const path = parts.slice(0, depth).join('/')
      const stats = statsOf(path)
      if (!stats) return []
      if (path === added || !stats.isDirectory()) return holdsWork(path) ? [path] : []
    }
    return []
  }
  return [...new Set(changes.flatMap(({ kind, path }) => (kind === 'A' ? inTheWayOf(path) : [])))]
}

export function refuseOverwriting(checkout: string, changes: PathChange[]): void {
  const paths = occupiedPaths(checkout, changes)
  if (paths.length === 0) return
  throw new SpinneyError(
    'files-in-the-way',
    `This would overwrite ${listSome(paths)}, which Git does not track here.`,
    'Move what is in the way, then try again.',
  )
}

export async function refuseOverwritingByMerge(git: Git, checkout: string, incoming: string): Promise<void> {
  const { tree } = await mergeTrees(git, checkout, 'HEAD', incoming)
  refuseOverwriting(checkout, await changedPaths(git, checkout, 'HEAD', tree))
}

/** Applying commits one by one writes each of their files, so one that was tracked only for a while counts too. */
export async function refuseOverwritingByCommits(
  git: Git,
  checkout: string,
  revisions: string[],
): Promise<void> {
  const log = ['log', '-z', '--name-only', '--format=', '--no-renames', '--no-show-signature']
  const [touched, tracked] = await Promise.all([
    git.fields(checkout, [...log, ...revisions, '--']),
    git.fields(checkout, ['ls-files', '-z']),
  ])
  const isTracked = new Set(tracked)
  refuseOverwriting(checkout, [
    ...touched.filter((path) => path && !isTracked.has(path)).map((path) => ({ kind: 'A', path })),
    ...tracked.map((path) => ({ kind: 'D', path })),
  ])
}

/** A rebase leaves merge commits out. It asks about their conflicts again, but not about what else was written in them. */
async function refuseWorkInMerges(git: Git, checkout: string, since: string): Promise<void> {
  const merges = await git.text(checkout, ['rev-list', '--merges', '--parents', `${since}..HEAD`, '--'])
  for (const line of merges.split('\n').filter(Boolean)) {
    const [merge = '', first = '', second = ''] = line.split(' ')
    const { tree, conflicts } = await mergeTrees(git, checkout, first, second)
    const written = (await changedPaths(git, checkout, tree, merge))
      .map(({ path }) => path)
      .filter((path) => !conflicts.some((conflict) => path === conflict || path.startsWith(`${conflict}~`)))
    if (written.length > 0)
      throw new SpinneyError(
        'work-in-merge',
        `The merge commit ${merge.slice(0, 7)} has changes of its own to ${listSome(written)}, which a rebase would drop.`,
        'Update by merging instead.',
      )
  }
}

/** For a rebase of the commits since `since`. */
export async function refuseOverwritingByRebase(
  git: Git,
  checkout: string,
  onto: string,
  since: string = onto,
): Promise<void> {
  await refuseWorkInMerges(git, checkout, since)
  await refuseOverwritingByMerge(git, checkout, onto)
  refuseOverwriting(checkout, await changedPaths(git, checkout, 'HEAD', onto))
  await refuseOverwritingByCommits(git, checkout, [`${since}..HEAD`])
}

/** For going on with a paused rebase or series. */
export async function refuseOverwritingByRest(git: Git, checkout: string): Promise<void> {
  const commits = commitsToCome(gitDirOf(checkout))
  if (commits.length > 0)
    await refuseOverwritingByCommits(git, checkout, ['--no-walk', '--ignore-missing', ...commits])
}
