import type { PullRequest } from '../../../shared/methods/forge.ts'
import { checksIn, standingOf } from '../../../shared/pull-requests.ts'
import { listSome } from '../../../shared/text.ts'
import type { QueuedLanding } from './entries.ts'

/** `queued`: try again at once. `waiting`: try again in a while. */
export type AttemptOutcome = Pick<QueuedLanding, 'state' | 'detail'> & Partial<QueuedLanding>

export function landed({ base, checked }: QueuedLanding, commit: string | null): AttemptOutcome {
  return {
    state: 'landed',
    commit,
    detail: checked ? `Landed on ${base}.` : `Landed on ${base} untested: no checks are configured.`,
  }
}

/** Null when the forge would merge it now. */
export function hindranceOf(entry: QueuedLanding, pull: PullRequest): AttemptOutcome | null {
  const { tip, base } = entry
  const name = `#${pull.number}`
  if (pull.head !== tip)
    return {
      state: 'failed',
      detail: `${name} is not at the commit that was queued. Read what is new, then queue it again.`,
    }
  if (pull.state === 'merged') return landed(entry, pull.mergeCommit)
  if (pull.base !== base)
    return {
      state: 'failed',
      detail: `${name} goes into ${pull.base}, not ${base}. Change the base of either, then queue it again.`,
    }
  const failed = checksIn(pull, 'failed').map((check) => check.name)
  if (failed.length > 0)
    return { state: 'checks-failed', detail: `Checks failed on ${name}: ${listSome(failed)}.` }
  if (pull.mergeable === 'behind')
    return {
      state: 'failed',
      detail: `The forge wants ${name} up to date with ${base}. Update it, then queue it again.`,
    }
  const { kind, text } = standingOf(pull)
  return kind === 'ready' ? null : { state: 'waiting', detail: `${name}: ${text}.` }
}
