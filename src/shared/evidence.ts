// How the window and the command line word a worktree's evidence, and the order in which they put it to the user.
import type { Evidence, Flag, FlagKind, PageComparison } from './methods/evidence.ts'

/** The gravest first. */
const FLAG_LABELS: Record<FlagKind, string> = {
  'possible-secret': 'Possible secret',
  'page-broken': 'Page broken',
  'fails-in-new-checkout': 'Fails in a new checkout',
  'tests-removed': 'Tests removed',
  'tests-skipped': 'Tests skipped',
  'checks-changed': 'Checks changed',
  'old-tests-fail': 'Old tests fail',
  'new-tests-pass-without-change': 'New tests prove nothing',
  migration: 'Migration',
  'dependencies-changed': 'Dependencies changed',
  'no-tests': 'No tests',
}

const GRAVEST_FIRST = Object.keys(FLAG_LABELS)

/** A passing result cannot be taken at its word. The other flags only say what kind of change it is. */
export function isGrave({ kind }: Pick<Flag, 'kind'>): boolean {
  return GRAVEST_FIRST.indexOf(kind) < GRAVEST_FIRST.indexOf('migration')
}

export function labelOf({ kind, outdated }: Flag): string {
  return outdated ? `${FLAG_LABELS[kind]} when last tried` : FLAG_LABELS[kind]
}

/** What there is to say beside the result of the checks, the gravest first. */
export function reservationsOf({ flags, deepIsIncomplete }: Evidence): string[] {
  return [...gravestFirst(flags ?? []).map(labelOf), ...(deepIsIncomplete ? ['Deep check incomplete'] : [])]
}

export function gravestFirst(flags: Flag[]): Flag[] {
  return flags.toSorted(
    (first, second) => GRAVEST_FIRST.indexOf(first.kind) - GRAVEST_FIRST.indexOf(second.kind),
  )
}

export const CHECKS_WORDS = {
  waiting: 'Waiting to check',
  checking: 'Checking',
  passed: 'Checks passed',
  failed: 'Checks failed',
  'timed-out': 'Checks timed out',
  void: 'Changed while checking',
  outdated: 'Checks out of date',
  hindered: 'Checks could not run',
  unchecked: 'Not checked',
  none: 'No checks',
}
export type ChecksState = keyof typeof CHECKS_WORDS

export function checksStateOf({
  checks,
  hasChecks,
  activity,
  problem,
}: Pick<Evidence, 'checks' | 'hasChecks' | 'activity' | 'problem'>): ChecksState {
  if (activity) return activity.waiting ? 'waiting' : 'checking'
  if (checks?.current) return checks.outcome
  if (problem) return 'hindered'
  if (!hasChecks) return 'none'
  if (!checks) return 'unchecked'
  return checks.outcome === 'void' ? 'void' : 'outdated'
}

/** The rest of a sentence that begins with the page's path. */
export function describePage({ fault, difference, base, branch }: PageComparison): string {
  if (fault) return `${fault}.`
  if (!difference) return `does not load on ${branch.picture ? 'the base' : 'either side'}.`
  const looks =
    difference.share === 0
      ? 'looks the same'
      : `differs in ${Math.ceil(difference.share * 1000) / 10}% of its picture`
  if ((branch.status ?? 0) < 400) return `${looks}, with no new error.`
  return `answers ${branch.status}${base.status === branch.status ? ', as on the base' : ''}.`
}

function rankOf(evidence: Evidence): number {
  const flags = evidence.flags ?? []
  const state = checksStateOf(evidence)
  const reasons = [
    flags.some(isGrave),
    state === 'failed' || state === 'timed-out',
    reservationsOf(evidence).length > 0,
    state !== 'passed',
  ]
  return [...reasons, true].indexOf(true)
}

/** Those that need judgement first, and the clean passes last. Among equals, the one that has waited longest. */
export function byNeedOfJudgement(first: Evidence, second: Evidence): number {
  return rankOf(first) - rankOf(second) || (first.finishedAt ?? 0) - (second.finishedAt ?? 0)
}
