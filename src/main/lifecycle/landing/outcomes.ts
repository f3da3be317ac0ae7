import { toFailure } from '../../../shared/errors.ts'
import type { PullRequest } from '../../../shared/methods/forge.ts'
import { checksIn, standingOf } from '../../../shared/pull-requests.ts'
import { listSome } from '../../../shared/text.ts'
import type { QueuedLanding } from './entries.ts'

/** `queued`: try again at once. `waiting`: try again in a while. */
export type AttemptOutcome = Pick<QueuedLanding, 'state' | 'detail'> & Partial<QueuedLanding>

/** Hindrances that go by themselves. */
const PASSING = [
  'base-busy',
  'database-locked',
  'offline',
  'lender-away',
  'rate-limited',
  'forge-failed',
  'remote-unreachable',
]

export function outcomeOf(error: unknown): AttemptOutcome {
  const { code, message, hint } = toFailure(error)
  if (PASSING.includes(code)) return { state: 'waiting', detail: message }
  if (code === 'merge-conflict') return { state: 'conflict', detail: message }
  return { state: 'failed', detail: `${message} ${hint}` }
}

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

const namesOf = (entries: QueuedLanding[]): string => entries.map(({ joint }) => joint?.name).join(', ')

const whereLanded = (entries: QueuedLanding[]): string =>
  entries.map(({ joint, base }) => `${joint?.name} on ${base}`).join(', ')

/** Whatever is said of a joint landing that is half through begins with which half. */
export function withProgress(entries: QueuedLanding[], detail: string): string {
  const through = entries.filter(({ hasLanded }) => hasLanded)
  const rest = entries.filter(({ hasLanded, joint }) => !hasLanded && !joint?.skipped)
  if (through.length === 0) return detail
  return `Landed: ${whereLanded(through)}. ${rest.length > 0 ? `Not landed: ${namesOf(rest)}. ` : ''}${detail}`
}

export function landedTogether(entries: QueuedLanding[]): AttemptOutcome {
  const [{ checked, joint }] = entries as [QueuedLanding]
  const where = whereLanded(entries.filter(({ hasLanded }) => hasLanded))
  const skips = entries.flatMap((entry) =>
    entry.joint?.skipped ? `${entry.joint.name} ${entry.joint.skipped}.` : [],
  )
  const hasMoved = entries.some(({ hasLanded, candidate, onForge }) => hasLanded && (candidate || onForge))
  const landing = checked ? `Landed ${where}.` : `Landed ${where} untested: no checks are configured.`
  const outcome = hasMoved ? landing : 'The bases have all of it already.'
  return { state: 'landed', detail: [outcome, ...skips, ...(joint?.notes ?? [])].join(' ') }
}
