// What speaks against a merge. Each reason is a sentence of its own, so that accepting one accepts no other.
import { isOver } from '../../../shared/kinds.ts'
import type { PullRequest } from '../../../shared/methods/forge.ts'
import type { Worktree } from '../../../shared/methods/worktrees.ts'
import { checksIn, standingOf } from '../../../shared/pull-requests.ts'
import { firstLine, listSome } from '../../../shared/text.ts'
import type { QueuedLanding } from './entries.ts'

function fromLanding(landing: QueuedLanding): string[] {
  if (!isOver(landing)) return ['It is in the landing queue, and has not passed yet.']
  const failed = landing.state === 'checks-failed' || landing.state === 'failed'
  return failed ? [`Its landing failed. ${firstLine(landing.detail)}`.trim()] : []
}

function fromPullRequest(pull: PullRequest): string[] {
  const { kind, text } = standingOf(pull)
  if (pull.state !== 'open' || pull.mergeQueue === 'queued' || kind === 'ready') return []
  const named = [
    ...checksIn(pull, 'failed').map(({ name }) => `The check “${firstLine(name)}” failed.`),
    ...pull.reviews
      .filter(({ state }) => state === 'changes-requested')
      .map(({ author }) => `${firstLine(author)} has requested changes.`),
    ...checksIn(pull, 'running')
      .filter((check) => pull.checks.includes(check))
      .map(({ name }) => `The check “${firstLine(name)}” is still running.`),
    ...(pull.awaitsChecksUntil ? ['It was pushed only just now, so its checks may be yet to start.'] : []),
    ...(pull.hiddenChecks === 'unknown' ? ['The token may not read its checks, so they are unknown.'] : []),
  ]
  // Whether it can merge at all is for the forge to say, when it is asked to.
  const isDoubtful = kind === 'failed' || (kind === 'waiting' && pull.mergeable !== 'unknown')
  return named.length === 0 && isDoubtful ? [`#${pull.number}: ${text}.`] : [...new Set(named)]
}

function fromTask({ id, members = [] }: Worktree): string[] {
  const others = members
    .filter(({ worktreeId, readOnly }) => worktreeId !== id && !readOnly)
    .map(({ name }) => name)
  return others.length > 0
    ? [`This merges one repository of the task, without ${listSome(others)}. Landing takes them all.`]
    : []
}

/** A landing counts while the branch is still at the commit that was queued. */
export function objectionsTo(
  worktree: Worktree,
  landing: QueuedLanding | undefined,
  pull: PullRequest | null,
): string[] {
  const { head, base } = worktree
  const goesElsewhere = pull?.state === 'open' && pull.base !== base
  return [
    ...fromTask(worktree),
    ...(landing?.tip === head ? fromLanding(landing) : []),
    ...(goesElsewhere ? [`#${pull.number} goes into ${pull.base}, not ${base}.`] : []),
    ...(pull ? fromPullRequest(pull) : []),
  ]
}
