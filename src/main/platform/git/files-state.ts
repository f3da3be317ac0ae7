// What a result that was got in a checkout is about: its files as they are, whatever Git has been told to overlook.
import { lstat } from 'node:fs/promises'
import { join } from 'node:path'
import { MAX_SNAPSHOT_FILE_BYTES } from '../../../shared/limits.ts'
import { isTaken, onDisk, type Environment } from '../system/index.ts'
import { digestOf, stampOf } from './change-digest.ts'
import { changedPaths } from './changed-paths.ts'
import { unwatchedPaths } from './index-entries.ts'
import type { Git } from './runner.ts'
import { withIndexCopy, writeFilesAsTree } from './snapshot.ts'
import { readStatus } from './status.ts'

export interface FilesState {
  tree: string
  /** By path, a stamp of what the tree cannot show: edits in a submodule, a huge file, one marked `assume-unchanged`. */
  beyond: Record<string, string>
}

async function readBeyond(git: Git, checkout: string): Promise<FilesState['beyond']> {
  const [status, unwatched] = await Promise.all([readStatus(git, checkout), unwatchedPaths(git, checkout)])
  const beyond: FilesState['beyond'] = {}
  for (const path of unwatched) beyond[path] = await stampOf(git, checkout, path)
  for (const { path } of status) {
    const stats = await lstat(onDisk(checkout, path)).catch(() => null)
    if (stats?.isDirectory() && isTaken(join(checkout, path, '.git')))
      beyond[path] = digestOf(await readFilesState(git, join(checkout, path)))
    else if (stats && stats.size > MAX_SNAPSHOT_FILE_BYTES) beyond[path] = await stampOf(git, checkout, path)
  }
  return beyond
}

async function stateIn(git: Git, checkout: string, index: Environment): Promise<FilesState> {
  const [tree, beyond] = await Promise.all([
    writeFilesAsTree(git, checkout, index, MAX_SNAPSHOT_FILE_BYTES),
    readBeyond(git, checkout),
  ])
  return { tree, beyond }
}

export function readFilesState(git: Git, checkout: string): Promise<FilesState> {
  return withIndexCopy(checkout, (index) => stateIn(git, checkout, index))
}

export interface Disturbance {
  /** They differ from what they were. */
  changed: string[]
  /** They were written to, and are as they were: either changed and changed back, or only saved again. */
  rewritten: string[]
}

/** Lends `work` the state of the files, and a way to ask what has happened to them since. */
export function watchingFiles<Result>(
  git: Git,
  checkout: string,
  work: (before: FilesState, disturbance: () => Promise<Disturbance>) => Promise<Result>,
): Promise<Result> {
  return withIndexCopy(checkout, async (env) => {
    const before = await stateIn(git, checkout, env)
    return work(before, async () => {
      // This goes by the times in the index, and not by content.
      const args = ['diff-files', '-z', '--name-only', '--ignore-submodules=all']
      const written = await git.fields(checkout, args, { env })
      const after = await stateIn(git, checkout, env)
      const changed = new Set([
        ...(await changedPaths(git, checkout, before.tree, after.tree)).map(({ path }) => path),
        ...Object.keys({ ...before.beyond, ...after.beyond }).filter(
          (path) => before.beyond[path] !== after.beyond[path],
        ),
      ])
      return { changed: [...changed], rewritten: written.filter((path) => !changed.has(path)) }
    })
  })
}
