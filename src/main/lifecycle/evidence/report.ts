// The answer to whoever waited for a check.
import { DeepCheck, type CheckReport } from '../../../shared/methods/evidence.ts'
import { endOf } from '../../../shared/quoting.ts'
import type { Operation } from '../../platform/git/index.ts'
import { subjectOf, type Ledger } from '../checks/index.ts'
import { newCheckoutFlags } from './dossiers.ts'
import type { Job } from './job.ts'
import type { OwnResult } from './own-checks.ts'
import type { Reading } from './readings.ts'
import { resultOf } from './result.ts'

interface Findings {
  reading: Reading
  /** Null if the project has no checks. */
  ran: OwnResult | null
  deep: DeepCheck | undefined
  /** The files and the setup are still those that were tested. */
  isCurrent: boolean
  paused: Operation | null
}

const OVERTAKEN = {
  outcome: 'void',
  summary: 'The files or the setup changed before it ended, so it says nothing of them as they are now.',
} as const

export async function reportOf(
  ledger: Ledger,
  { worktree, setup }: Job,
  { reading, ran, deep, isCurrent, paused }: Findings,
): Promise<CheckReport> {
  const [{ flags }, files] = await Promise.all([reading.findings(setup), reading.files()])
  const none = {
    tree: files.tree,
    outcome: 'none' as const,
    summary: 'No checks are configured.',
    checks: [],
    at: Date.now(),
  }
  const run = ran ? ledger.withLogs(ran.run) : none
  const isSaidAlready = run.outcome === 'void' || run.outcome === 'timed-out'
  const { outcome, summary } = isCurrent || isSaidAlready ? run : OVERTAKEN
  return {
    tree: run.tree,
    result: resultOf(outcome),
    checks: run.checks.map(({ log, ...check }) => (check.ok ? check : { ...check, log: endOf(log, 150) })),
    flags: [
      ...(deep?.flags ?? []),
      ...newCheckoutFlags(ledger, subjectOf(worktree.projectId, files, setup), ran?.run),
      ...flags,
    ],
    outcome,
    summary:
      paused && ran ? `${summary} A ${paused} is paused here, so these are not its final files.` : summary,
    reused: ran?.reused ?? false,
    at: run.at,
    // Without what is only stored beside it.
    deep: deep && DeepCheck.parse(deep),
  }
}
