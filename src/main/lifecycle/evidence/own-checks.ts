// The checks in the worktree itself, where its agent or the user may change a file at any moment.
import { isDeepStrictEqual } from 'node:util'
import { listSome } from '../../../shared/text.ts'
import type { Foundations } from '../../platform/foundations.ts'
import { listIgnored, watchingFiles, type FilesState } from '../../platform/git/index.ts'
import type { HeavyPlace } from '../../platform/heavy/index.ts'
import {
  isConclusive,
  subjectOf,
  withBeside,
  type Beside,
  type Checks,
  type Ledger,
  type Run,
  type Subject,
} from '../checks/index.ts'
import { requestFor, type Job } from './job.ts'

export type OwnCheckDeps = Foundations & { checks: Checks; ledger: Ledger }

export interface OwnResult {
  run: Run
  subject: Subject
  reused: boolean
}

interface Hooks {
  filesNow: () => Promise<FilesState>
  besideNow: () => Promise<Beside>
  onRunning: () => void
}

const PASSED_AFTER_ALL = {
  failedBefore: true,
  summary: 'The checks passed, though these same files failed before.',
}

function voided(files: string[]): Pick<Run, 'outcome' | 'summary'> {
  const advice = 'If the checks themselves write there, have Git ignore it.'
  return {
    outcome: 'void',
    summary: `${listSome(files, 3)} changed while the checks ran, so they say nothing. ${advice}`,
  }
}

function earlierResult({ ledger }: OwnCheckDeps, { worktree }: Job, subject: Subject): Run | undefined {
  const own = ledger.find(subject, worktree.id)
  if (own) return isConclusive(own) ? own : undefined
  const elsewhere = ledger.pass(subject)
  return elsewhere && ledger.record(subject, worktree.id, ledger.withLogs(elsewhere))
}

/**
 * A file that was only saved again may have been changed and changed back, or be one that the checks always write.
 * So they run once more, and a file that is saved again in two runs in a row is taken for theirs.
 */
function runOnce(
  deps: OwnCheckDeps,
  job: Job,
  place: HeavyPlace,
  { besideNow, onRunning }: Hooks,
): Promise<OwnResult & { isInDoubt: boolean }> {
  const { git, checks, ledger } = deps
  const { worktree, setup, signal, limitMs, show } = job
  return watchingFiles(git, worktree.path, async (before, disturbance) => {
    const beside = await besideNow()
    const subject = subjectOf(worktree.projectId, withBeside(before, beside), setup)
    return ledger.alone(subject, signal, async () => {
      const earlier = job.again ? undefined : earlierResult(deps, job, subject)
      if (earlier) return { run: earlier, subject, reused: true, isInDoubt: false }
      show({ detail: 'Running the checks', waiting: false })
      function onTerminal(terminalId: string): void {
        show({ detail: 'Running the checks', waiting: false, terminalId })
        onRunning()
      }
      const onWaiting = (detail: string): void => show({ detail, waiting: true })
      const [result, ignored] = await Promise.all([
        checks.run(worktree, { setup, place, signal, limitMs, onWaiting, onTerminal, pastFailures: true }),
        // Beside the run, which can only add to them.
        listIgnored(git, worktree.path).catch(() => null),
      ])
      const [{ changed: own, rewritten }, besideAfter] = await Promise.all([disturbance(), besideNow()])
      const changed = [
        ...own,
        ...Object.keys(beside).filter((name) => !isDeepStrictEqual(beside[name], besideAfter[name])),
      ]
      const usual = ledger.lastRewritten(worktree.projectId)
      const disturbed = [...changed, ...rewritten.filter((path) => !usual.includes(path))]
      const isVoid = disturbed.length > 0 && result.outcome !== 'timed-out'
      // Running them until they pass must not make a failure vanish.
      const last = ledger.find(subject, worktree.id)
      const failedBefore = result.outcome === 'passed' && (last?.outcome === 'failed' || last?.failedBefore)
      const facts = {
        clean: ignored?.length === 0 && !worktree.members,
        rewritten,
        ...(failedBefore && PASSED_AFTER_ALL),
      }
      const run = ledger.record(subject, worktree.id, {
        ...result,
        ...facts,
        ...(isVoid && voided(disturbed)),
      })
      return { run, subject, reused: false, isInDoubt: isVoid && changed.length === 0 }
    })
  })
}

export async function checkInPlace(deps: OwnCheckDeps, job: Job, hooks: Hooks): Promise<OwnResult> {
  // Files that have a result need not wait for a place.
  if (!job.again && !deps.heavy.hasRoom()) {
    const subject = subjectOf(job.worktree.projectId, await hooks.filesNow(), job.setup)
    const earlier = earlierResult(deps, job, subject)
    if (earlier) return { run: earlier, subject, reused: true }
  }
  return deps.heavy.run(requestFor(job, 'Checks'), async (place) => {
    const first = await runOnce(deps, job, place, hooks)
    return first.isInDoubt ? runOnce(deps, job, place, hooks) : first
  })
}
