// The checks share one shell, since one may rely on the folder, the variables or the server of the one before.
import { mkdir, rm, stat } from 'node:fs/promises'
import { join } from 'node:path'
import { SpinneyError } from '../../../shared/errors.ts'
import { SCROLLBACK_LINES } from '../../../shared/limits.ts'
import type { Check } from '../../../shared/methods/evidence.ts'
import type { Worktree } from '../../../shared/methods/worktrees.ts'
import { endOf } from '../../../shared/quoting.ts'
import { commandFor, type Setup } from '../../checkouts/setup/index.ts'
import type { Foundations } from '../../platform/foundations.ts'
import { abortable, newId, type Environment } from '../../platform/system/index.ts'

const LOG = { lines: 400, chars: 30_000 }
/** The start of the line that the shell prints before a step. It is short, so that it is never wrapped. */
const HEADING_CHARS = 60

export type LoggedCheck = Check & { log: string }

export interface ShellJob {
  worktree: Worktree
  setup: Setup
  env: Environment
  /** Aborts at the time limit. */
  limit: AbortSignal
  signal: AbortSignal
  onTerminal?: (terminalId: string) => void
}

/** What each step printed. Where a flood has pushed a step's heading off the screen, only the last such step has a log. */
function splitOutput(output: string, steps: string[]): string[] {
  let searchFrom = 0
  const starts = steps.map((step) => {
    const found = output.indexOf(
      `$ ${step
        .split(/[\n\t]/)[0]
        ?.slice(0, HEADING_CHARS)
        .trimEnd()}`,
      searchFrom,
    )
    if (found >= 0) searchFrom = found + 1
    return found >= 0 ? found : searchFrom
  })
  return starts.map((start, index) =>
    endOf(output.slice(index === 0 ? 0 : start, starts[index + 1]), LOG.lines, LOG.chars),
  )
}

async function startTimes(stepFolder: string, steps: string[]): Promise<number[]> {
  const marks = await Promise.all(
    steps.map((_step, index) => stat(join(stepFolder, `${index}`)).catch(() => null)),
  )
  return marks.flatMap((mark) => mark?.mtimeMs ?? [])
}

function stateOf(exitCode: number | null): Check['state'] {
  if (exitCode === null) return 'timed-out'
  return exitCode === 0 ? 'passed' : 'failed'
}

/** Runs steps until one fails or ends the shell, and returns those that began. The caller closes the terminal. */
export async function runInOneShell(
  { home, terminals }: Pick<Foundations, 'home' | 'terminals'>,
  { worktree, setup, env, limit, signal, onTerminal }: ShellJob,
  steps: string[],
  terminalId: string,
): Promise<LoggedCheck[]> {
  const stepFolder = join(home, 'run', `steps-${newId()}`)
  await mkdir(stepFolder, { recursive: true })
  try {
    signal.throwIfAborted()
    const launchedAt = Date.now()
    await terminals.start({
      id: terminalId,
      worktreeId: worktree.id,
      kind: 'setup',
      name: 'Checks',
      runs: 'checks',
      ...commandFor(setup, 'checks', steps, worktree.path, env, stepFolder),
    })
    onTerminal?.(terminalId)
    const exitCode = await abortable(terminals.exited(terminalId), AbortSignal.any([limit, signal])).catch(
      () => null,
    )
    const endedAt = Date.now()
    signal.throwIfAborted()
    if (!terminals.find(terminalId) || terminals.wasEnded(terminalId))
      throw new SpinneyError('checks-interrupted', 'The checks were ended from outside.', 'Run them again.')
    const output = await terminals.call('text', { id: terminalId, lines: SCROLLBACK_LINES })
    const marked = await startTimes(stepFolder, steps)
    // What runs before every command may have ended the shell, and then the first check has not passed.
    const starts = marked.length > 0 ? marked : [launchedAt]
    const lastCode = marked.length === 0 && exitCode === 0 ? 1 : exitCode
    const begun = steps.slice(0, starts.length)
    const logs = splitOutput(output, begun)
    return begun.map((command, index) => {
      const code = index === begun.length - 1 ? lastCode : 0
      const ms = Math.max(0, Math.round((starts[index + 1] ?? endedAt) - (starts[index] ?? launchedAt)))
      return { command, ok: code === 0, state: stateOf(code), exitCode: code, ms, log: logs[index] ?? '' }
    })
  } finally {
    await rm(stepFolder, { recursive: true, force: true })
  }
}
