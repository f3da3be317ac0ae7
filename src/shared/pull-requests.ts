import type { Check, Discussion, PullRequest, TicketKind } from './methods/forge.ts'
import { oneLine } from './quoting.ts'
import { count } from './text.ts'

/** What Spinney cannot see is not green, so it holds a merge back as a running check does. */
function unseenChecks({ awaitsChecksUntil, hiddenChecks }: PullRequest): Check[] {
  const names = [
    ...(awaitsChecksUntil ? ['any that are about to start'] : []),
    ...(hiddenChecks === 'unknown' ? ['any that the token may not read'] : []),
  ]
  return names.map((name) => ({ name, state: 'running', summary: '', url: null, jobId: null }))
}

/** With `failed` or `running`, those that hold a merge back, which an optional check never does. */
export function checksIn(pull: PullRequest, state: Check['state']): Check[] {
  const checks = pull.checks.filter((check) => check.state === state)
  if (state === 'passed' || state === 'skipped') return checks
  return [...checks.filter(({ optional }) => !optional), ...(state === 'running' ? unseenChecks(pull) : [])]
}

/** The one thing about a pull request that matters now. */
export interface Standing {
  kind: 'merged' | 'closed' | 'failed' | 'attention' | 'waiting' | 'draft' | 'ready'
  text: string
}

export function standingOf(pull: PullRequest): Standing {
  const [failed, running] = [checksIn(pull, 'failed').length, checksIn(pull, 'running').length]
  if (pull.state === 'merged') return { kind: 'merged', text: 'Merged' }
  if (pull.state === 'closed') return { kind: 'closed', text: 'Closed' }
  if (pull.mergeQueue === 'queued') return { kind: 'waiting', text: 'In the merge queue' }
  if (pull.mergeable === 'conflicts') return { kind: 'attention', text: `Conflicts with ${pull.base}` }
  if (failed > 0) return { kind: 'failed', text: `${count(failed, 'check')} failed` }
  if (pull.reviews.some(({ state }) => state === 'changes-requested'))
    return { kind: 'attention', text: 'Changes requested' }
  if (pull.awaitsChecksUntil && !pull.draft) return { kind: 'waiting', text: 'Waiting for checks to start' }
  if (pull.hiddenChecks === 'unknown') return { kind: 'attention', text: 'Checks unknown' }
  if (running > 0 && !pull.awaitsChecksUntil)
    return { kind: 'waiting', text: `${count(running, 'check')} running` }
  if (pull.draft) return { kind: 'draft', text: 'Draft' }
  if (pull.mergeable === 'behind') return { kind: 'attention', text: `Behind ${pull.base}` }
  if (pull.mergeable === 'blocked') return { kind: 'attention', text: `Held by the rules of ${pull.base}` }
  if (pull.mergeable === 'unknown') return { kind: 'waiting', text: 'Checking whether it can merge' }
  return { kind: 'ready', text: 'Ready to merge' }
}

export function placeOf({ kind, place }: Discussion): string {
  if (!place) return kind === 'review' ? 'On the whole change' : 'In the conversation'
  const line = place.line === null ? '' : `:${place.line}${place.side === 'before' ? ' (removed)' : ''}`
  return `On ${oneLine(place.path)}${line}`
}

export interface Reference {
  number: number
  /** A link says which it is, and in which repository. */
  link: { kind: TicketKind; repositoryUrl: string } | null
}

/** Reads `12`, `#12`, or a link to an issue or a pull request. */
export function parseReference(text: string): Reference | null {
  const [, bare] = /^#?([1-9]\d{0,8})$/.exec(text.trim()) ?? []
  if (bare) return { number: Number(bare), link: null }
  const [, repositoryUrl, kind, number] =
    /^(https?:\/\/\S+?)\/(issues|pulls?)\/([1-9]\d{0,8})(?:[/?#]\S*)?$/.exec(text.trim()) ?? []
  if (!repositoryUrl) return null
  return { number: Number(number), link: { kind: kind === 'issues' ? 'issue' : 'pull', repositoryUrl } }
}
