// What is discarded is kept in a snapshot before any file changes.
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { hasCode, SpinneyError } from '../../../shared/errors.ts'
import type { Undoable } from '../../../shared/methods/review.ts'
import type { Worktree } from '../../../shared/methods/worktrees.ts'
import { count } from '../../../shared/text.ts'
import {
  editTree,
  readStatus,
  refuseConflicts,
  replayChange,
  resetPaths,
  rewriteFiles,
  withIndexCopy,
  type HeldGit,
} from '../../platform/git/index.ts'
import { newId, type Environment } from '../../platform/system/index.ts'
import { contentInTree } from './sides.ts'
import type { Snapshots } from './snapshots.ts'
import { indexText, putInIndex, requireHunk } from './staging.ts'

type Deps = { git: HeldGit; snapshots: Snapshots }

const MOST_KEPT = 20

/** Takes the change out of an index. */
type Edit = (env: Environment) => Promise<void>

/** `plan` gets the tree of the files on disk, and says how to edit that and what is staged. */
async function discard(
  { git, snapshots }: Deps,
  worktree: Worktree,
  details: { label: string; paths: string[] },
  plan: (onDisk: string) => Promise<{ files: Edit; index: Edit }>,
): Promise<string> {
  const id = newId()
  const staged = await withIndexCopy(worktree.path, (env) => git.text(worktree.path, ['write-tree'], { env }))
  let stagedAfter = staged
  await rewriteFiles(git, async (before) => {
    const { files, index } = await plan(before)
    const after = await editTree(git, worktree.path, before, files)
    stagedAfter = await editTree(git, worktree.path, staged, index)
    await snapshots.save(worktree, `discard-${id}`, {
      trees: { before, after, staged, stagedAfter },
      details,
    })
    return after
  }).catch(async (error: unknown) => {
    if (hasCode(error, 'hidden-by-filter', 'files-in-the-way'))
      await snapshots.drop(worktree, `discard-${id}`)
    throw error
  })
  await resetPaths(git, worktree.path, stagedAfter, details.paths)
  for (const old of snapshots.discardIds(worktree).slice(MOST_KEPT))
    await snapshots.drop(worktree, `discard-${old}`)
  return id
}

export async function discardFiles(deps: Deps, worktree: Worktree, wanted: string[]): Promise<string> {
  const { git } = deps
  const status = await readStatus(git, worktree.path)
  refuseConflicts(status)
  const changed = new Set(status.map(({ path }) => path))
  const paths = wanted.filter((path) => changed.has(path))
  const [first] = paths
  if (!first)
    throw new SpinneyError(
      'nothing-to-discard',
      'That has no uncommitted change.',
      'Only uncommitted changes can be discarded.',
    )
  const nested = paths.find((path) => existsSync(join(worktree.path, path, '.git')))
  if (nested)
    throw new SpinneyError(
      'nested-repository',
      `${nested} is a repository of its own, so a discard there could not be undone.`,
      'Use Git inside it.',
    )
  const label = paths.length === 1 ? first : count(paths.length, 'file')
  const reset: Edit = (env) => resetPaths(git, worktree.path, 'HEAD', paths, env)
  return discard(deps, worktree, { label, paths }, async () => ({ files: reset, index: reset }))
}

export async function discardHunk(
  deps: Deps,
  worktree: Worktree,
  path: string,
  hunkId: string,
): Promise<string> {
  const { git } = deps
  refuseConflicts(await readStatus(git, worktree.path))
  return discard(deps, worktree, { label: `a hunk of ${path}`, paths: [path] }, async (onDisk) => {
    const hunk = await requireHunk(
      git,
      worktree.path,
      path,
      hunkId,
      await contentInTree(git, worktree.path, onDisk, path),
    )
    return {
      files: (env) => putInIndex(git, worktree.path, path, hunk.diskWithout(), env),
      index: (env) => putInIndex(git, worktree.path, path, indexText(hunk, false), env),
    }
  })
}

export function latestDiscard(snapshots: Snapshots, worktree: Worktree): Undoable['discard'] {
  const [id] = snapshots.discardIds(worktree)
  const details = id && snapshots.get(worktree, `discard-${id}`)?.details
  return details ? { id, label: details.label } : null
}

export async function undoDiscard({ git, snapshots }: Deps, worktree: Worktree, id: string): Promise<void> {
  const snapshot = snapshots.get(worktree, `discard-${id}`)
  if (!snapshot)
    throw new SpinneyError(
      'nothing-to-undo',
      'That discard is undone already, or too old.',
      `The last ${MOST_KEPT} of a worktree are kept.`,
    )
  const { before, after, staged, stagedAfter } = snapshot.trees
  await replayChange(git, after, before)
  // What was staged or committed there since then is newer, and stays.
  const touched = new Set(
    await git.fields(worktree.path, ['diff-index', '--cached', '-z', '--name-only', stagedAfter, '--']),
  )
  await resetPaths(
    git,
    worktree.path,
    staged,
    snapshot.details.paths.filter((path) => !touched.has(path)),
  )
  await snapshots.drop(worktree, `discard-${id}`)
}
