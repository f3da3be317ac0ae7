// What a turn's snapshot leaves out. Such a file can enter or leave the snapshots without being made or deleted, so
// their difference says nothing about it.
import { lstat } from 'node:fs/promises'
import { z } from 'zod'
import { MAX_SNAPSHOT_FILE_BYTES } from '../../../shared/limits.ts'
import type { LeftAlone } from '../../../shared/methods/review.ts'
import { listIgnored, type Git } from '../../platform/git/index.ts'
import { onDisk } from '../../platform/system/index.ts'

export const Uncovered = z.object({
  /** Untracked files over the limit, each with its size and time. */
  large: z.array(z.tuple([z.string(), z.string()])),
  ignored: z.array(z.string()),
})
export type Uncovered = z.infer<typeof Uncovered>

export async function largeFiles(git: Git, checkout: string): Promise<Uncovered['large']> {
  const untracked = await git.fields(checkout, ['ls-files', '-z', '--others', '--exclude-standard'])
  const found = await Promise.all(
    untracked.map(async (path): Promise<Uncovered['large']> => {
      const stats = await lstat(onDisk(checkout, path)).catch(() => null)
      return stats && stats.size > MAX_SNAPSHOT_FILE_BYTES ? [[path, `${stats.size} ${stats.mtimeMs}`]] : []
    }),
  )
  return found.flat()
}

export async function readUncovered(git: Git, checkout: string): Promise<Uncovered> {
  const [large, ignored] = await Promise.all([largeFiles(git, checkout), listIgnored(git, checkout)])
  return { large, ignored }
}

/** `a`, `a/b` and `a/b/c` for `a/b/c`. */
export function withFolders(path: string): string[] {
  return path.split('/').map((_name, index, names) => names.slice(0, index + 1).join('/'))
}

/** What a turn did that cannot be undone. `changed`: the paths that differ between its snapshots. */
export function beyondUndo(start: Uncovered, largeNow: Uncovered['large'], changed: string[]): LeftAlone[] {
  const [before, after, ignored] = [new Map(start.large), new Map(largeNow), new Set(start.ignored)]
  const wasIgnored = (path: string): boolean => withFolders(path).some((part) => ignored.has(part))
  const large = [...new Set([...before.keys(), ...after.keys()])]
  return [
    ...large
      .filter((path) => before.get(path) !== after.get(path))
      .map((path): LeftAlone => ({ path, reason: 'too-large' })),
    ...changed.filter(wasIgnored).map((path): LeftAlone => ({ path, reason: 'ignored' })),
  ]
}
