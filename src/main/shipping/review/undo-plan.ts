// What an undo, or taking one back, does to the files as they are now.
import { createHash } from 'node:crypto'
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import type { LeftAlone, UndoPreview } from '../../../shared/methods/review.ts'
import {
  changedPaths,
  keepingModes,
  lightSnapshotTree,
  occupiedPaths,
  strippedByFilter,
  withIndexCopy,
  type Git,
  type HeldGit,
} from '../../platform/git/index.ts'
import { transplant, type TreeChange } from './transplant.ts'

export interface Reversal extends TreeChange {
  /** Known beforehand to be beyond it. */
  leftAlone: LeftAlone[]
  yours: string[]
}

export interface UndoPlan extends UndoPreview {
  now: string
  wanted: string
}

const EFFECTS: Record<string, UndoPreview['files'][number]['effect']> = { A: 'create', D: 'delete' }

export async function planReversal(
  git: Git,
  checkout: string,
  reversal: Reversal,
  { now: known, leaveOut = [] }: { now?: string; leaveOut?: string[] } = {},
): Promise<UndoPlan> {
  const now = known ?? (await lightSnapshotTree(git, checkout))
  const reasons = new Map(reversal.leftAlone.map(({ path, reason }) => [path, reason]))
  const attempt = (): ReturnType<typeof transplant> =>
    transplant(git, checkout, reversal, now, new Set([...reasons.keys(), ...leaveOut]))
  let result = await attempt()

  // No tree shows these.
  const knownReasons = reasons.size
  for (const path of occupiedPaths(checkout, result.changes)) reasons.set(path, 'ignored')
  for (const path of await strippedByFilter(git, checkout, now, result.changes)) reasons.set(path, 'filtered')
  for (const { path } of result.changes)
    if (existsSync(join(checkout, path, '.git'))) reasons.set(path, 'repository')
  if (reasons.size > knownReasons) result = await attempt()

  for (const path of result.blocked) reasons.set(path, 'edited-since')
  const leftAlone = [...reasons]
    .sort(([first], [second]) => (first < second ? -1 : 1))
    .map(([path, reason]) => ({ path, reason }))
  const contents = await git.text(checkout, ['diff-tree', '-r', '-z', '--no-renames', now, result.tree])
  return {
    now,
    wanted: result.tree,
    files: result.changes.map(({ path, kind }) => ({ path, effect: EFFECTS[kind] ?? 'change' })),
    leftAlone,
    yours: reversal.yours,
    digest: createHash('sha256')
      .update(JSON.stringify([contents, leftAlone]))
      .digest('hex'),
  }
}

/** A file that has changed since it was planned stops it. Unlike `rewriteFiles`, it stores no large untracked file. */
export function carryOut(git: HeldGit, { now, wanted }: UndoPlan): Promise<void> {
  const { checkout } = git
  return withIndexCopy(checkout, async (env) => {
    await git.run(checkout, ['read-tree', '--reset', now], { env })
    await git.run(checkout, ['update-index', '-q', '--refresh'], { env, expect: [1] })
    await keepingModes(checkout, await changedPaths(git, checkout, now, wanted), () =>
      git.run(checkout, ['read-tree', '-m', '-u', '--no-recurse-submodules', now, wanted], { env }),
    )
  })
}
