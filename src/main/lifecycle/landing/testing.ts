// Runs a project's checks on one commit, in a scratch checkout.
import { hasCode, toFailure } from '../../../shared/errors.ts'
import type { Preparation, Worktree } from '../../../shared/methods/worktrees.ts'
import type { Setup } from '../../checkouts/setup/index.ts'
import { inScratch, type ScratchDeps } from '../creation/index.ts'
import type { Checks } from './checks.ts'

interface TestJob {
  source: Worktree
  commit: string
  setup: Setup
  signal: AbortSignal
  onTerminal: (terminalId: string | null) => void
  onChecks: () => void
}

export interface TestFailure {
  /** One sentence. */
  summary: string
  output: string
  ranOutOfTime: boolean
}

/** Null if it passes. */
export async function testCommit(
  deps: ScratchDeps & { checks: Checks },
  { source, commit, setup, signal, onTerminal, onChecks }: TestJob,
): Promise<TestFailure | null> {
  const limit = AbortSignal.timeout(deps.checks.limitMs)
  const job = {
    source,
    commit,
    purpose: 'landing' as const,
    setup,
    onProgress: ({ terminalId }: Preparation) => onTerminal(terminalId),
    signal: AbortSignal.any([signal, limit]),
  }
  try {
    return await inScratch(deps, job, async (scratch) => {
      onChecks()
      const { outcome, summary, output } = await deps.checks.run(scratch, { setup, onTerminal, signal })
      if (outcome === 'passed') return null
      // The scratch checkout is gone by the time anyone reads this.
      return {
        summary,
        output: output.replaceAll(scratch.path, () => source.path),
        ranOutOfTime: outcome === 'timed-out',
      }
    })
  } catch (error) {
    signal.throwIfAborted()
    if (limit.aborted) return { summary: 'The setup ran out of time.', output: '', ranOutOfTime: true }
    if (!hasCode(error, 'setup-failed')) throw error
    return { summary: 'The setup failed.', output: toFailure(error).message, ranOutOfTime: false }
  }
}
