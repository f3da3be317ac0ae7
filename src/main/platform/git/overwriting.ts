// Git overwrites an ignored file without a word, and `--no-overwrite-ignore` holds only for a fast-forward.
import { lstatSync } from 'node:fs'
import { SpinneyError } from '../../../shared/errors.ts'
import { listSome } from '../../../shared/text.ts'
import { onDisk, readFolder } from '../system/index.ts'
import { changedPaths, type PathChange } from './changed-paths.ts'
import { mergeTrees } from './merge-tree.ts'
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

/** A rebase checks out `onto` and then each commit since `since`, so a file that was tracked only for a while counts too. */
export async function refuseOverwritingByRebase(
  git: Git,
  checkout: string,
  onto: string,
  since: string = onto,
): Promise<void> {
  await refuseOverwritingByMerge(git, checkout, onto)
  refuseOverwriting(checkout, await changedPaths(git, checkout, 'HEAD', onto))
  const names = ['-z', '--name-only']
  const [touched, tracked] = await Promise.all([
    git.fields(checkout, [
      'log',
      ...names,
      '--format=',
      '--no-renames',
      '--no-show-signature',
      `${since}..HEAD`,
      '--',
    ]),
    git.fields(checkout, ['ls-tree', '-r', ...names, 'HEAD']),
  ])
  const isTracked = new Set(tracked)
  refuseOverwriting(checkout, [
    ...touched.filter((path) => path && !isTracked.has(path)).map((path) => ({ kind: 'A', path })),
    ...tracked.map((path) => ({ kind: 'D', path })),
  ])
}
