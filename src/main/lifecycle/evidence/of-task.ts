// The evidence of a task with several repositories is the least favourable of its members'.
import type { Output } from '../../../shared/contract.ts'
import { aboutMember, isReadOnly, memberName, pathInTask } from '../../../shared/members.ts'
import type { CheckReport, CheckRun, Dossier, Evidence, Flag } from '../../../shared/methods/evidence.ts'
import type { Worktree } from '../../../shared/methods/worktrees.ts'
import { treeOfTask } from '../checks/index.ts'
import { resultOf } from './result.ts'

export interface Part<Found> {
  member: Worktree
  found: Found
}

const WORST_FIRST: CheckRun['outcome'][] = ['failed', 'timed-out', 'void', 'passed', 'none']

const sum = (numbers: number[]): number => numbers.reduce((all, each) => all + each, 0)

function worstOutcome(outcomes: CheckRun['outcome'][]): CheckRun['outcome'] {
  return WORST_FIRST.find((outcome) => outcomes.includes(outcome)) ?? 'none'
}

/** What those with this outcome say. A pass also says which members have no checks. */
function summaryOf(
  parts: Part<Pick<CheckRun, 'outcome' | 'summary'>>[],
  outcome: CheckRun['outcome'],
  all: Worktree[],
): string {
  if (outcome === 'none') return 'No checks are configured.'
  const said = parts.filter(
    ({ found }) => found.outcome !== 'none' && (outcome === 'passed' || found.outcome !== 'passed'),
  )
  const unchecked =
    outcome === 'passed' ? all.filter((member) => !said.some((part) => part.member === member)) : []
  return [
    ...said.map(({ member, found }) => aboutMember(member, found.summary)),
    ...unchecked.map((member) => `${memberName(member)} has no checks.`),
  ].join(' ')
}

function flagsOf(parts: Part<{ flags: Flag[] | null }>[]): Flag[] {
  const all = parts.flatMap(({ member, found }) =>
    (found.flags ?? []).map((flag) => ({
      ...flag,
      files: flag.files.map((path) => pathInTask(member, path)),
      detail: aboutMember(member, flag.detail),
    })),
  )
  // One for each kind, as a worktree by itself has.
  return [...Map.groupBy(all, ({ kind }) => kind).values()].map((same) => ({
    ...(same[0] as Flag),
    files: same.flatMap(({ files }) => files),
    detail: same.map(({ detail }) => detail).join(' '),
  }))
}

function checksOf(parts: Part<Evidence>[]): Evidence['checks'] {
  const expected = parts.filter(({ found }) => found.hasChecks)
  const results = expected.flatMap(({ member, found }) =>
    found.checks ? [{ member, found: found.checks }] : [],
  )
  if (results.length === 0) return null
  // A failure that is current stands, whatever the others have yet to say. A pass needs them all.
  const current = results.filter(({ found }) => found.current)
  const isCurrent =
    current.length === expected.length || current.some(({ found }) => found.result === 'failed')
  const counted = isCurrent ? current : results
  const outcome = worstOutcome(counted.map(({ found }) => found.outcome))
  const members = parts.filter(
    (part) => !part.found.hasChecks || counted.some(({ member }) => member === part.member),
  )
  const summary = summaryOf(
    counted,
    outcome,
    members.map(({ member }) => member),
  )
  return { result: resultOf(outcome), current: isCurrent, outcome, summary }
}

export function evidenceOfTask({ id, projectId }: Worktree, parts: Part<Evidence>[]): Evidence {
  const all = parts.map(({ found }) => found)
  const [active, hindered] = [
    parts.find(({ found }) => found.activity),
    parts.find(({ found }) => found.problem),
  ]
  const { activity = null } = active?.found ?? {}
  const { problem = null } = hindered?.found ?? {}
  return {
    worktreeId: id,
    projectId,
    changes: {
      files: sum(all.map(({ changes }) => changes.files)),
      added: sum(all.map(({ changes }) => changes.added)),
      removed: sum(all.map(({ changes }) => changes.removed)),
    },
    ahead: sum(all.map(({ ahead }) => ahead)),
    behind: sum(all.map(({ behind }) => behind)),
    checks: checksOf(parts),
    hasChecks: all.some(({ hasChecks }) => hasChecks),
    problem:
      hindered && problem ? { ...problem, message: aboutMember(hindered.member, problem.message) } : null,
    activity:
      active && activity ? { ...activity, detail: aboutMember(active.member, activity.detail) } : null,
    toReview: all.some(({ toReview }) => toReview),
    flags: all.some(({ flags }) => flags) ? flagsOf(parts) : null,
    deepIsIncomplete: all.some(({ deepIsIncomplete }) => deepIsIncomplete),
    finishedAt: all.find(({ finishedAt }) => finishedAt)?.finishedAt ?? null,
    agentId: all.find(({ agentId }) => agentId)?.agentId ?? null,
  }
}

export function dossierOfTask(worktree: Worktree, parts: Part<Dossier>[]): Dossier {
  const whole = evidenceOfTask(worktree, parts)
  const [first] = parts as [Part<Dossier>]
  const failed = parts.find(({ found }) => found.checks?.result === 'failed')
  return {
    ...(failed ?? first).found,
    ...whole,
    flags: whole.flags ?? [],
    tree: treeOfTask(parts.filter(({ member }) => !isReadOnly(member)).map(({ found }) => found.tree)),
  }
}

export function reportOfTask(
  own: CheckReport,
  parts: Part<CheckReport>[],
  missing: string[],
): Output<'evidence.check'> {
  const outcome = worstOutcome(parts.map(({ found }) => found.outcome))
  const summary = summaryOf(
    parts,
    outcome,
    parts.map(({ member }) => member),
  )
  return {
    ...own,
    outcome,
    result: resultOf(outcome),
    summary: [summary, ...missing.map((name) => `${name} is missing, and was not checked.`)].join(' '),
    checks: parts.flatMap(({ member, found }) =>
      found.checks.map((check) => ({ ...check, repository: memberName(member) })),
    ),
    flags: flagsOf(parts),
    reused: parts.every(({ found }) => found.reused || found.outcome === 'none') && outcome !== 'none',
    members: parts.map(({ member, found }) => ({ ...found, name: memberName(member) })),
  }
}
