// What a landing by itself and a joint landing both do for one branch.
import { hasCode, SpinneyError, toFailure } from '../../../shared/errors.ts'
import { isOver } from '../../../shared/kinds.ts'
import type { PullRequest } from '../../../shared/methods/forge.ts'
import type { Worktree } from '../../../shared/methods/worktrees.ts'
import { parentOf } from '../../../shared/stacks.ts'
import type { Footings, Merges } from '../../shipping/branches/index.ts'
import type { Forges, PullRequests } from '../../shipping/forge/index.ts'
import type { Proofs } from '../../shipping/merge-proof/index.ts'
import type { TestingDeps } from '../checks/index.ts'
import { findEntry, type QueuedLanding } from './entries.ts'
import { landed, type AttemptOutcome } from './outcomes.ts'

export type AttemptDeps = TestingDeps & {
  merges: Merges
  footings: Footings
  proofs: Proofs
  forges: Forges
  pullRequests: PullRequests
}

export const baseMoved = (message: string = 'The base moved.'): SpinneyError =>
  new SpinneyError('base-moved', message, 'It is tested again.')

/** A rebase may have detached the checkout; what counts is the branch that was queued. */
export async function queuedWorktree(
  { worktrees }: AttemptDeps,
  { worktreeId, branch }: QueuedLanding,
): Promise<Worktree> {
  return { ...(await worktrees.fresh(worktreeId)), branch }
}

export function refuseOtherBase({ worktrees }: AttemptDeps, entry: QueuedLanding): void {
  const { base } = worktrees.get(entry.worktreeId)
  if (base !== entry.base)
    throw new SpinneyError(
      'base-changed',
      `It was queued for ${entry.base}, and its base is now ${base}.`,
      'Queue it again.',
    )
}

/** It was queued to land after its parent, and not to be merged into it. */
export function heldUpByParent(
  { store, worktrees }: AttemptDeps,
  entry: QueuedLanding,
  worktree: Worktree,
): AttemptOutcome | null {
  const parent = parentOf(worktree, worktrees.known(worktree.projectId))
  if (!parent || parent.id !== entry.after) return null
  const ahead = findEntry(store, parent.id)
  if (ahead && !isOver(ahead)) return { state: 'waiting', detail: `${worktree.base} lands first.` }
  return {
    state: 'failed',
    detail: `${worktree.base}, which it builds on, ${ahead?.state === 'landed' ? 'has work that has not landed' : 'did not land'}. Land that, then queue it again.`,
  }
}

/** The commit that `onto` would become. Fails with `merge-conflict`. */
export async function mergeOnto(
  { worktrees, footings, merges }: AttemptDeps,
  { tip, candidate, squash, message, base }: QueuedLanding,
  worktree: Worktree,
  onto: string,
): Promise<string> {
  if ((await footings.leftBehind(worktree, tip, await worktrees.baseOf(worktree))).length > 0)
    throw new SpinneyError(
      'merge-conflict',
      `${worktree.branch} still has commits of the branch that it was built on. Update it from ${base}, then queue it again.`,
      'Update it.',
    )
  return candidate?.onto === onto
    ? candidate.commit
    : merges.combine(worktree, tip, onto, { squash, message })
}

/** A protected base leaves no other way, and an open pull request must not be left behind. */
export async function goesThroughForge(
  { forges, pullRequests }: AttemptDeps,
  entry: QueuedLanding,
  worktree: Worktree,
): Promise<boolean> {
  if (entry.onForge) return true
  const forge = (await forges.of(worktree.projectId))?.forge
  if (!forge && pullRequests.known(worktree)?.state !== 'open') return false
  const ask = async (): Promise<boolean | undefined> =>
    (await pullRequests.current(worktree))?.state === 'open' || forge?.isProtected(worktree.base)
  const onForge = await ask().catch((error: unknown) => {
    // With no pull request, being offline does not keep work from landing on this machine.
    if (pullRequests.known(worktree)?.state === 'open' && !hasCode(error, 'forge-not-found')) throw error
    return false
  })
  return onForge ?? false
}

export async function remoteTip({ worktrees, merges }: AttemptDeps, worktree: Worktree): Promise<string> {
  const [warning] = await merges.refreshBase(worktree.id)
  const { remote } = await worktrees.baseOf(worktree)
  if (remote && !warning) return remote.commit
  throw new SpinneyError(
    'remote-unreachable',
    `${worktree.base} cannot be fetched from the forge.`,
    'Check the connection.',
  )
}

/** What the forge has done with it since the last try, if that settles this one. */
export async function newsFromForge(
  { pullRequests }: AttemptDeps,
  entry: QueuedLanding,
  worktree: Worktree,
): Promise<AttemptOutcome | null> {
  const wasOpen = pullRequests.known(worktree)?.state === 'open'
  const found = await pullRequests.current(worktree)
  if (found?.head === entry.tip && found.state === 'merged') return landed(entry, found.mergeCommit)
  if (found?.head === entry.tip && found.mergeQueue === 'queued')
    return { state: 'waiting', detail: `#${found.number} is in the forge’s merge queue.` }
  if (found?.state === 'closed' && (wasOpen || entry.state === 'waiting'))
    return { state: 'failed', detail: `#${found.number} was closed.` }
  return entry.handedOver
    ? { state: 'failed', detail: 'The forge took it out of its merge queue. See why there.' }
    : null
}

/** Its open pull request, with the commit that was queued pushed to it. */
export async function pullFor(
  { pullRequests, merges }: AttemptDeps,
  { worktreeId, tip }: QueuedLanding,
  worktree: Worktree,
  signal: AbortSignal,
): Promise<PullRequest> {
  const found = pullRequests.known(worktree)
  if (found?.state === 'open' && found.head === tip) return pullRequests.requireOpen(worktree)
  await merges.refuseMoved(worktree, tip)
  // The commit that was queued may have been moved or amended since the last push.
  if (found?.state === 'open') await merges.push(worktree, signal, async () => {})
  return pullRequests.open({ worktreeId, draft: false }, signal)
}

export async function mergePull(
  { pullRequests }: AttemptDeps,
  entry: QueuedLanding,
  worktree: Worktree,
  pull: PullRequest,
): Promise<AttemptOutcome> {
  const { tip, squash, message } = entry
  try {
    const merged = await pullRequests.merge(worktree, pull, {
      head: tip,
      method: squash ? 'squash' : undefined,
      message,
    })
    if (merged.state === 'merged') return landed(entry, merged.mergeCommit)
    return { state: 'waiting', detail: `#${pull.number} is in the forge’s merge queue.`, handedOver: true }
  } catch (error) {
    if (!hasCode(error, 'not-mergeable')) throw error
    return { state: 'waiting', detail: toFailure(error).message }
  }
}
