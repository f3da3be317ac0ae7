// The two sides of a paused operation. `ours` and `theirs` are Git's words here: in a rebase, `ours` is the base.
import type { Paused } from '../../../shared/methods/paused.ts'
import type { PausedOperation } from '../../../shared/methods/review.ts'
import type { Worktree } from '../../../shared/methods/worktrees.ts'
import { firstLine } from '../../../shared/text.ts'
import { HEADS, mergeBase, readLog, resolveCommit, splitRef, type Git } from '../../platform/git/index.ts'
import { rebaseState } from './paused.ts'
import { baseBehind } from './stand-ins.ts'

export type GitSide = 'ours' | 'theirs'

const APPLYING: Record<PausedOperation, string> = {
  merge: 'MERGE_HEAD',
  rebase: 'REBASE_HEAD',
  'cherry-pick': 'CHERRY_PICK_HEAD',
  revert: 'REVERT_HEAD',
}

export function gitSideOf(operation: PausedOperation, side: 'mine' | 'theirs'): GitSide {
  const own = operation === 'rebase' ? 'theirs' : 'mine'
  return side === own ? 'ours' : 'theirs'
}

/** Null between two steps of a series. */
export function commitBeingApplied(
  git: Git,
  checkout: string,
  operation: PausedOperation,
): Promise<string | null> {
  return resolveCommit(git, checkout, APPLYING[operation])
}

/** The commits that Git merges with HEAD. A first commit has no parent, and so a side may be null. */
export async function mergedCommits(
  git: Git,
  checkout: string,
  operation: PausedOperation,
): Promise<{ base: string | null; theirs: string | null }> {
  const merging = await resolveCommit(git, checkout, APPLYING.merge)
  if (merging) return { base: await mergeBase(git, checkout, 'HEAD', merging), theirs: merging }
  const commit = await commitBeingApplied(git, checkout, operation)
  const parent = commit && (await resolveCommit(git, checkout, `${commit}^`))
  return operation === 'revert' ? { base: commit, theirs: parent } : { base: parent, theirs: commit }
}

/** A branch at the commit, else one that has moved on from it. The base comes first. */
async function nameOf(git: Git, { path, base }: Worktree, commit: string, own: string): Promise<string> {
  for (const filter of ['--points-at', '--contains']) {
    const args = ['for-each-ref', '--format=%(refname)', filter, commit, HEADS, 'refs/remotes/']
    const refs = (await git.text(path, args))
      .split('\n')
      .filter((name) => name && name !== HEADS + own)
      .map(splitRef)
      .filter(({ branch }) => branch !== 'HEAD')
    if (refs.some(({ branch }) => branch === base) && own !== base) return base
    const [first] = refs
    if (first) return first.remote ? `${first.remote}/${first.branch}` : first.branch
  }
  return commit.slice(0, 7)
}

export async function describeSides(
  git: Git,
  worktree: Worktree,
  operation: PausedOperation,
): Promise<Pick<Paused, 'mine' | 'theirs' | 'step'>> {
  const { path } = worktree
  const state = (name: string): string => (operation === 'rebase' && rebaseState(path, name)[0]) || ''
  const mine = splitRef(state('head-name')).branch || worktree.branch || 'this checkout'
  const applied = await commitBeingApplied(git, path, operation)
  const other = operation === 'rebase' ? await resolveCommit(git, path, state('onto')) : applied
  const [commit] = applied && operation !== 'merge' ? await readLog(git, path, ['-1', applied]) : []
  const step = commit && {
    subject: firstLine(commit.subject),
    number: Number(state('msgnum') || state('next')) || null,
    total: Number(state('end') || state('last')) || null,
  }
  if (operation === 'revert' || !other) return { mine, theirs: `the ${operation}`, step: step ?? null }
  return {
    mine,
    theirs: await nameOf(git, worktree, (await baseBehind(git, path, other)) ?? other, mine),
    step: step ?? null,
  }
}
