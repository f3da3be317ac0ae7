// Trees as values: made, compared and written to disk without touching the real index.
import { SpinneyError } from '../../../shared/errors.ts'
import { listSome } from '../../../shared/text.ts'
import type { Environment } from '../system/index.ts'
import { keepingModes, strippedByFilter } from './beyond-trees.ts'
import { changedPaths } from './changed-paths.ts'
import type { HeldGit } from './held.ts'
import { mergeOver } from './merge-tree.ts'
import { refuseOverwriting } from './overwriting.ts'
import { runOnPaths } from './pathspec.ts'
import type { Git } from './runner.ts'
import { privateCommit, withIndexCopy, writeFilesAsTree } from './snapshot.ts'

/** The tree that results from editing `tree` in an index of its own. */
export function editTree(
  git: Git,
  checkout: string,
  tree: string,
  edit: (env: Environment) => Promise<unknown>,
): Promise<string> {
  return withIndexCopy(checkout, async (env) => {
    await git.run(checkout, ['read-tree', '--reset', tree], { env })
    await edit(env)
    return git.text(checkout, ['write-tree'], { env })
  })
}

/** Sets paths in an index to what `source` has there, which may be nothing. */
export function resetPaths(
  git: Git,
  checkout: string,
  source: string,
  paths: string[],
  env?: Environment,
): Promise<void> {
  return runOnPaths(git, checkout, ['reset', '--quiet', source], paths, { env })
}

/** Replaces the files on disk with the tree that `choose` makes of them. A file that changes meanwhile stops it. */
export function rewriteFiles(git: HeldGit, choose: (now: string) => Promise<string>): Promise<void> {
  const { checkout } = git
  return withIndexCopy(checkout, async (env) => {
    const now = await writeFilesAsTree(git, checkout, env)
    const wanted = await choose(now)
    const changes = await changedPaths(git, checkout, now, wanted)
    refuseOverwriting(checkout, changes)
    const stripped = await strippedByFilter(git, checkout, now, changes)
    if (stripped.length > 0)
      throw new SpinneyError(
        'hidden-by-filter',
        `A Git filter hides part of ${listSome(stripped)}, which would be lost for good, so nothing was changed.`,
        'Make the change in an editor, or use `git restore` if that part may go.',
      )
    await keepingModes(checkout, changes, () =>
      git.run(checkout, ['read-tree', '-m', '-u', '--no-recurse-submodules', now, wanted], { env }),
    )
  })
}

/** Makes the change between two trees in the files on disk, keeping every other edit. */
export function replayChange(git: HeldGit, from: string, to: string): Promise<void> {
  const { checkout } = git
  return rewriteFiles(git, async (now) => {
    if (now === from) return to
    const merged = await mergeOver(git, checkout, await privateCommit(git, checkout, from, []), [now, to])
    if (merged.clean) return merged.tree
    throw new SpinneyError(
      'edited-since',
      `The same lines of ${listSome(merged.conflicts)} were edited since, so nothing was changed.`,
      'Take those later edits back first, or make the change by hand.',
    )
  })
}
