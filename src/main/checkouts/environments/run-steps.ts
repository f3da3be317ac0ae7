import { readFile, rm } from 'node:fs/promises'
import { join } from 'node:path'
import type { Worktree } from '../../../shared/methods/worktrees.ts'
import type { Foundations } from '../../platform/foundations.ts'
import { abortable, newId } from '../../platform/system/index.ts'
import { commandFor, type Setup } from '../setup/index.ts'
import type { Environments } from './environments.ts'

type Deps = Pick<Foundations, 'terminals' | 'home'> & { environments: Environments }

const TERMINAL_NAMES = { checks: 'Checks', cleanup: 'Clean-up' }

interface Job {
  worktree: Worktree
  setup: Setup
  kind: keyof typeof TERMINAL_NAMES
  limitMs: number
  signal?: AbortSignal
  onTerminal?: (terminalId: string) => void
}

/** Runs a setup's list of steps to its end, and ends all that they started. A null exit code: out of time. */
export async function runSteps(
  { home, terminals, environments }: Deps,
  { worktree, setup, kind, limitMs, signal, onTerminal }: Job,
): Promise<{ exitCode: number | null; output: string; lastStep: string | undefined }> {
  const usual = await environments.full(worktree, setup)
  // In a terminal, a test runner would otherwise stay to watch for changes, and a pager would wait for a key.
  const env = kind === 'checks' ? { CI: 'true', ...usual, PAGER: 'cat', GIT_PAGER: 'cat' } : usual
  signal?.throwIfAborted()
  const stepFile = join(home, 'run', `step-${newId()}`)
  const { id } = await terminals.start({
    worktreeId: worktree.id,
    kind: 'setup',
    name: TERMINAL_NAMES[kind],
    runs: kind,
    ...commandFor(setup, kind, setup[kind], worktree.path, env, stepFile),
  })
  try {
    onTerminal?.(id)
    const stop = AbortSignal.any([AbortSignal.timeout(limitMs), ...(signal ? [signal] : [])])
    const exitCode = await abortable(terminals.exited(id), stop).catch(() => null)
    signal?.throwIfAborted()
    const lastStep = setup[kind][Number.parseInt(await readFile(stepFile, 'utf8').catch(() => ''))]
    return {
      exitCode,
      lastStep,
      output: terminals.find(id) ? await terminals.call('text', { id, lines: 150 }) : '',
    }
  } finally {
    await terminals.close(id)
    await rm(stepFile, { force: true })
  }
}
