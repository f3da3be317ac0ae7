// Runs a project's checks on one commit, in a scratch checkout.
import type { Worktree } from '../../../shared/methods/worktrees.ts'
import type { Setup } from '../../checkouts/setup/index.ts'
import { treeOf } from '../../platform/git/index.ts'
import { failureLog, runInScratch, subjectOf, withPrepared, type TestingDeps } from '../checks/index.ts'

interface TestJob {
  source: Worktree
  commit: string
  setup: Setup
  urgent: boolean
  signal: AbortSignal
  onTerminal: (terminalId: string | null) => void
  onWait: (why: string) => void
  onPreparing: () => void
  onChecks: () => void
}

export interface TestFailure {
  /** One sentence. */
  summary: string
  output: string
  ranOutOfTime: boolean
}

/** Null if it passes. A failure may have had a brief cause, such as a server that was down, so it is tried again. */
export async function testCommit(deps: TestingDeps, job: TestJob): Promise<TestFailure | null> {
  const { git, projects, heavy, checks, ledger } = deps
  const { source, commit, setup } = job
  const tree = await treeOf(git, projects.get(source.projectId).commonDir, commit)
  const subject = subjectOf(source.projectId, tree, setup)
  if (ledger.pass(subject)) return null
  return heavy.run({ ...job, label: 'Landing', worktree: source }, async (place) => {
    job.onPreparing()
    const test = { ...job, purpose: 'landing' as const, place, limitMs: checks.limitMs }
    const ended = await withPrepared(deps, test, commit, (scratch) => {
      job.onChecks()
      return runInScratch(deps, test, scratch, subject)
    })
    if ('unprepared' in ended) return ended.unprepared
    const { outcome, summary } = ended.done
    if (outcome === 'passed') return null
    return { summary, output: failureLog(ended.done), ranOutOfTime: outcome === 'timed-out' }
  })
}
