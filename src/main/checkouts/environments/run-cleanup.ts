import type { Worktree } from '../../../shared/methods/worktrees.ts'
import type { Foundations } from '../../platform/foundations.ts'
import { abortable } from '../../platform/system/index.ts'
import { commandFor, type Setup } from '../setup/index.ts'
import type { Environments } from './environments.ts'

type Deps = Pick<Foundations, 'terminals'> & { environments: Environments }

/** Runs a setup's clean-up steps to their end, and ends all that they started. A null exit code: out of time. */
export async function runCleanup(
  { terminals, environments }: Deps,
  { worktree, setup, limitMs }: { worktree: Worktree; setup: Setup; limitMs: number },
): Promise<{ exitCode: number | null; output: string }> {
  const env = await environments.full(worktree, setup)
  const { id } = await terminals.start({
    worktreeId: worktree.id,
    kind: 'setup',
    name: 'Clean-up',
    runs: 'cleanup',
    ...commandFor(setup, 'cleanup', setup.cleanup, worktree.path, env),
  })
  try {
    const exitCode = await abortable(terminals.exited(id), AbortSignal.timeout(limitMs)).catch(() => null)
    return { exitCode, output: terminals.find(id) ? await terminals.call('text', { id, lines: 150 }) : '' }
  } finally {
    await terminals.close(id)
  }
}
