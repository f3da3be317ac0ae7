// What a turn's snapshot leaves out. Such a file can enter or leave the snapshots without being made or deleted, so
// their difference says nothing about it.
import { lstat } from 'node:fs/promises'
import { z } from 'zod'
import { MAX_SNAPSHOT_FILE_BYTES } from '../../../shared/limits.ts'
import type { LeftAlone } from '../../../shared/methods/review.ts'
import { listIgnored, unwatchedPaths, type Git } from '../../platform/git/index.ts'
import { onDisk } from '../../platform/system/index.ts'

export const Uncovered = z.object({
  /** Untracked files over the limit, each with its size and time. */
  large: z.array(z.tuple([z.string(), z.string()])),
  ignored: z.array(z.string()),
  /** Tracked files that Git was told not to look at, likewise. */
  unwatched: z.array(z.tuple([z.string(), z.string()])).optional(),
})
export type Uncovered = z.infer<typeof Uncovered>

type Stamps = Uncovered['large']

async function stamps(checkout: string, paths: string[], minBytes: number): Promise<Stamps> {
  const found = await Promise.all(
    paths.map(async (path): Promise<Stamps> => {
      const stats = await lstat(onDisk(checkout, path)).catch(() => null)
      return stats && stats.size >= minBytes ? [[path, `${stats.size} ${stats.mtimeMs}`]] : []
    }),
  )
  return found.flat()
}

export async function readStamps(git: Git, checkout: string): Promise<Omit<Uncovered, 'ignored'>> {
  const [untracked, unwatched] = await Promise.all([
    git.fields(checkout, ['ls-files', '-z', '--others', '--exclude-standard']),
    unwatchedPaths(git, checkout),
  ])
  return {
    large: await stamps(checkout, untracked, MAX_SNAPSHOT_FILE_BYTES + 1),
    unwatched: await stamps(checkout, unwatched, 0),
  }
}

export async function readUncovered(git: Git, checkout: string): Promise<Uncovered> {
  const [stamped, ignored] = await Promise.all([readStamps(git, checkout), listIgnored(git, checkout)])
  return { ...stamped, ignored }
}

/** `a`, `a/b` and `a/b/c` for `a/b/c`. */
export function withFolders(path: string): string[] {
  return path.split('/').map((_name, index, names) => names.slice(0, index + 1).join('/'))
}

function differing(start: Stamps = [], end: Stamps = []): string[] {
  const [before, after] = [new Map(start), new Map(end)]
  return [...new Set([...before.keys(), ...after.keys()])].filter(
    (path) => before.get(path) !== after.get(path),
  )
}

/** What a turn did that cannot be undone. `changed`: the paths that differ between its snapshots. */
export function beyondUndo(
  start: Uncovered,
  end: Omit<Uncovered, 'ignored'>,
  changed: string[],
): LeftAlone[] {
  const ignored = new Set(start.ignored)
  const wasIgnored = (path: string): boolean => withFolders(path).some((part) => ignored.has(part))
  return [
    ...differing(start.large, end.large).map((path): LeftAlone => ({ path, reason: 'too-large' })),
    ...[...changed.filter(wasIgnored), ...differing(start.unwatched, end.unwatched)].map(
      (path): LeftAlone => ({ path, reason: 'ignored' }),
    ),
  ]
}
