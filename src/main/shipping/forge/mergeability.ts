import { hasCode, SpinneyError, toFailure } from '../../../shared/errors.ts'
import type { MergeMethod, PullRequest } from '../../../shared/methods/forge.ts'
import { standingOf } from '../../../shared/pull-requests.ts'

/** How GitHub and Gitea word a refusal that passes by itself. */
const PASSING = /try (the merge )?again|in progress|is expected|are expected/i

/** Gitea tests a pull request again after each push, some time later, and refuses to merge it meanwhile. */
export function isStillTesting(error: unknown, now: PullRequest | null): boolean {
  const mayMerge = now?.state === 'open' && (now.mergeable === 'unknown' || now.mergeable === 'yes')
  return mayMerge && hasCode(error, 'not-mergeable') && /try again later/i.test(toFailure(error).message)
}

/** The method to merge it by. Refuses what the forge is known to refuse. */
export function methodFor(pull: PullRequest, method: MergeMethod | undefined): MergeMethod {
  if (pull.draft)
    throw new SpinneyError(
      'not-mergeable',
      `#${pull.number} is a draft.`,
      'Mark it ready first: `spinney pr <wt> --ready`.',
    )
  if (pull.mergeable === 'conflicts')
    throw new SpinneyError(
      'merge-conflict',
      `#${pull.number} conflicts with ${pull.base}.`,
      'Update the worktree, resolve the conflicts, and push.',
    )
  const chosen = method ?? pull.methods[0]
  if (!chosen || !pull.methods.includes(chosen))
    throw new SpinneyError(
      'method-not-allowed',
      `This repository does not allow the ${chosen ?? 'merge'} method.`,
      pull.methods.length > 0 ? `Use ${pull.methods.join(' or ')}.` : 'Merge it on the forge.',
    )
  return chosen
}

/**
 * `not-mergeable` means "not yet", and a landing waits on it. A forge uses the same status for "never", such as a
 * rule that wants signed commits. That shows as a refusal of a pull request that is waiting for nothing.
 */
export function refusalOf(error: unknown, now: PullRequest | null): unknown {
  if (!hasCode(error, 'not-mergeable') || !now || standingOf(now).kind !== 'ready') return error
  const { message } = toFailure(error)
  if (PASSING.test(message)) return error
  return new SpinneyError(
    'forge-refused',
    message,
    'Waiting will not change that. Mend what it reports, or merge on the forge.',
  )
}
