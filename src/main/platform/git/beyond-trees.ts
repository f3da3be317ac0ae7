// What a file on disk has and its blob has not, so that Git would lose it by writing the file anew.
import { chmodSync, lstatSync, readFileSync } from 'node:fs'
import { onDisk } from '../system/index.ts'
import type { PathChange } from './changed-paths.ts'
import type { Git } from './runner.ts'

const statsOf = (checkout: string, path: string): ReturnType<typeof lstatSync> =>
  lstatSync(onDisk(checkout, path), { throwIfNoEntry: false })

/** Git LFS gives back all that it takes, and its files are too large to compare. */
const LOSES_NOTHING = ['unspecified', 'unset', 'lfs']

/** Of the files that these changes replace, those from which a filter strips text. `now` is the tree of the disk. */
export async function strippedByFilter(
  git: Git,
  checkout: string,
  now: string,
  changes: PathChange[],
): Promise<string[]> {
  const paths = changes.filter(({ kind, path }) => kind !== 'A' && statsOf(checkout, path)?.isFile())
  if (paths.length === 0) return []
  const input = paths.map(({ path }) => `${path}\0`).join('')
  const attributes = await git.fields(checkout, ['check-attr', '-z', '--stdin', 'filter'], { input })
  const stripped: string[] = []
  for (const [index, { path }] of paths.entries()) {
    if (LOSES_NOTHING.includes(attributes[3 * index + 2] ?? 'unset')) continue
    const { bytes } = await git.run(checkout, ['cat-file', '--filters', `${now}:${path}`], { expect: 'any' })
    if (!readFileSync(onDisk(checkout, path)).equals(bytes)) stripped.push(path)
  }
  return stripped
}

const [READS, READS_AND_WRITES, OWNER_RUNS] = [0o444, 0o666, 0o100]

/** Git knows only whether a file can be run, so a private one would become readable to all. */
export async function keepingModes(
  checkout: string,
  changes: PathChange[],
  rewrite: () => Promise<unknown>,
): Promise<void> {
  const modeOf = (path: string): number | undefined => {
    const stats = statsOf(checkout, path)
    return stats?.isFile() ? Number(stats.mode) : undefined
  }
  const before = changes.filter(({ kind }) => kind === 'M').map(({ path }) => ({ path, old: modeOf(path) }))
  await rewrite()
  for (const { path, old } of before) {
    const now = modeOf(path)
    if (old === undefined || now === undefined || old === now) continue
    chmodSync(onDisk(checkout, path), (old & READS_AND_WRITES) | (now & OWNER_RUNS ? (old & READS) >> 2 : 0))
  }
}
