// Runs a project's checks on one commit, in a scratch checkout.
import { aboutMember, memberName } from '../../../shared/members.ts'
import type { Worktree } from '../../../shared/methods/worktrees.ts'
import {
  failureLog,
  runInScratch,
  subjectOf,
  treesOf,
  withBeside,
  withPrepared,
  type TestingDeps,
} from '../checks/index.ts'
import type { ScratchPart } from '../creation/index.ts'

interface TestJob extends ScratchPart {
  /** The other members of its task. */
  beside?: ScratchPart[]
  urgent: boolean
  signal: AbortSignal
  onTerminal: (terminalId: string | null) => void
  onWait: (why: string) => void
  onPreparing: () => void
  onChecks: (source: Worktree) => void
}

export interface TestFailure {
  /** One sentence. */
  summary: string
  output: string
  ranOutOfTime: boolean
}

/**
 * Null if it passes, and so do those beside it. A failure may have had a brief cause, such as a server that was down,
 * so it is tried again.
 */
export async function testCommit(deps: TestingDeps, job: TestJob): Promise<TestFailure | null> {
  const { worktrees, heavy, checks, ledger } = deps
  const parts = [job, ...(job.beside ?? [])]
  const trees = await treesOf(deps, parts)
  const untested = parts
    .map((part) => {
      const { [memberName(part.source)]: tree = '', ...beside } = trees
      return { ...part, subject: subjectOf(part.source.projectId, withBeside(tree, beside), part.setup) }
    })
    .filter(({ setup, subject }) => setup.checks.length > 0 && !ledger.pass(subject))
  if (untested.length === 0) return null
  return heavy.run({ ...job, label: 'Landing', worktree: job.source }, async (place) => {
    job.onPreparing()
    const test = { ...job, purpose: 'landing' as const, place, limitMs: checks.limitMs }
    const ended = await withPrepared(deps, test, job.commit, async (first) => {
      const failures: TestFailure[] = []
      for (const { source, setup, subject } of untested) {
        job.onChecks(source)
        const scratch =
          worktrees.membersOf(first).find(({ projectId }) => projectId === source.projectId) ?? first
        const result = await runInScratch(deps, { ...test, source, setup }, scratch, subject)
        if (result.outcome === 'passed') continue
        failures.push({
          summary: aboutMember(source, result.summary),
          output: source.members ? `In ${memberName(source)}:\n${failureLog(result)}` : failureLog(result),
          ranOutOfTime: result.outcome === 'timed-out',
        })
      }
      return failures
    })
    if ('unprepared' in ended) return ended.unprepared
    if (ended.done.length === 0) return null
    return {
      summary: ended.done.map(({ summary }) => summary).join(' '),
      output: ended.done.map(({ output }) => output).join('\n\n'),
      ranOutOfTime: ended.done.some(({ ranOutOfTime }) => ranOutOfTime),
    }
  })
}
