import type { CheckRun } from '../../../shared/methods/evidence.ts'
import type { Worktree } from '../../../shared/methods/worktrees.ts'
import { endOf } from '../../../shared/quoting.ts'
import { duration, firstLine } from '../../../shared/text.ts'
import type { Environments } from '../../checkouts/environments/index.ts'
import type { Projects } from '../../checkouts/projects/index.ts'
import type { Setup, Setups } from '../../checkouts/setup/index.ts'
import { present, refuseUntrustedFork } from '../../checkouts/worktrees/index.ts'
import type { Foundations } from '../../platform/foundations.ts'
import type { HeavyPlace } from '../../platform/heavy/index.ts'
import type { ReadSettings } from '../../platform/settings/index.ts'
import { abortable, newId } from '../../platform/system/index.ts'
import { runInOneShell, type LoggedCheck } from './one-shell.ts'

type Deps = Foundations & {
  projects: Projects
  setups: Setups
  environments: Environments
  settings: ReadSettings
}

/** A step that leaves something behind in its shell: a folder, a variable, an option or a job. */
const SHAPES_SHELL =
  /(^|[\n;&|{])\s*(cd|pushd|Set-Location|source|\.|export|set|unset|eval|nvm|conda|alias|trap)\s|(^|[\n;&])\s*(\$env:\w+\s*=|\w+=(\S*|\$\(.*\)|".*")\s*($|[\n;&]))|(?<![&>|])&(?![&>])/

export interface CheckResult extends Pick<CheckRun, 'outcome' | 'summary' | 'at'> {
  checks: LoggedCheck[]
}

export interface CheckOptions {
  setup: Setup
  place: HeavyPlace
  signal: AbortSignal
  onWaiting?: (detail: string) => void
  onTerminal?: (terminalId: string) => void
  /** Those after a failed one run too, where they can do without its shell. */
  pastFailures?: boolean
  limitMs?: number
}

/** The end of what the checks printed that did not pass. */
export function failureLog({ checks }: Pick<CheckResult, 'checks'>): string {
  return checks
    .filter(({ ok, log }) => !ok && log)
    .map(({ log }) => endOf(log, 150))
    .join('\n\n')
}

function judge(checks: LoggedCheck[], limitMs: number): Pick<CheckResult, 'outcome' | 'summary'> {
  const [first, ...others] = checks.filter(({ ok }) => !ok)
  if (checks.length === 0) return { outcome: 'none', summary: 'No checks are configured.' }
  if (!first) return { outcome: 'passed', summary: 'The checks passed.' }
  const check = `The check \`${firstLine(first.command, 80)}\``
  if (first.state === 'timed-out')
    return { outcome: 'timed-out', summary: `${check} was stopped after ${duration(limitMs)}.` }
  if (first.state === 'not-run')
    return { outcome: 'failed', summary: `${check} did not run, since the one before it ended the shell.` }
  const more = others.filter(({ state }) => state !== 'not-run').length
  const andMore = more > 0 ? `, and ${more} more did not pass` : ''
  return { outcome: 'failed', summary: `${check} failed with exit code ${first.exitCode}${andMore}.` }
}

/** Runs a project's `checks`. */
export class Checks {
  private readonly deps: Deps

  constructor(deps: Deps) {
    this.deps = deps
  }

  /** With no checks, nothing runs, so nothing needs approving. Otherwise it may throw `setup-not-trusted`. */
  async setupOf(projectId: string): Promise<Setup> {
    const { setups, projects } = this.deps
    const setup = await setups.load(projects.get(projectId))
    return setup.checks.length === 0 ? setup : setups.loadTrusted(projects.get(projectId))
  }

  get limitMs(): number {
    return Math.ceil(this.deps.settings().checkMinutes * 60_000)
  }

  /** Aborting the signal ends the checks, and rejects. */
  async run(worktree: Worktree, options: CheckOptions): Promise<CheckResult> {
    refuseUntrustedFork(present(worktree))
    const { setup, limitMs = this.limitMs } = options
    if (setup.checks.length > 0) await this.profileRead(options)
    const ran = setup.checks.length > 0 ? await this.runSteps(worktree, options, limitMs) : []
    const checks = setup.checks.map(
      (command, index): LoggedCheck =>
        ran[index] ?? { command, ok: false, state: 'not-run', exitCode: null, ms: 0, log: '' },
    )
    const { outcome, summary } = judge(checks, limitMs)
    const trouble = outcome === 'failed' && this.deps.profile.trouble
    return { outcome, summary: trouble ? `${summary} ${trouble}` : summary, checks, at: Date.now() }
  }

  /** Nobody waits any more for those that the last host started. */
  async recover(): Promise<void> {
    const { terminals } = this.deps
    await Promise.all(
      terminals
        .list()
        .filter(({ runs }) => runs === 'checks')
        .map(({ id }) => terminals.close(id)),
    )
  }

  /** A failure for want of the profile's PATH would be kept as a result of these files. */
  private async profileRead({ signal, onWaiting }: CheckOptions): Promise<void> {
    const { profile } = this.deps
    await profile.environment
    if (!profile.late) return
    onWaiting?.('Waiting for your shell’s profile')
    await abortable(profile.late, signal)
  }

  private async runSteps(
    worktree: Worktree,
    { setup, place, signal, onTerminal, pastFailures = false }: CheckOptions,
    limitMs: number,
  ): Promise<LoggedCheck[]> {
    const { terminals, environments } = this.deps
    // In a terminal, a test runner would otherwise stay to watch for changes, and a pager would wait for a key.
    const usual = await environments.full(worktree, setup)
    const env = { CI: 'true', ...usual, ...place.env, PAGER: 'cat', GIT_PAGER: 'cat' }
    const job = { worktree, setup, env, signal, onTerminal, limit: AbortSignal.timeout(limitMs) }
    const ran: LoggedCheck[] = []
    const shells: string[] = []
    function goesOn(): boolean {
      if (ran.length === setup.checks.length || ran.at(-1)?.state === 'timed-out') return false
      if (!pastFailures && ran.some(({ ok }) => !ok)) return false
      return setup.separateShells || !ran.some(({ command }) => SHAPES_SHELL.test(command))
    }
    try {
      while (goesOn()) {
        const id = newId()
        shells.push(id)
        ran.push(...(await runInOneShell(this.deps, job, setup.checks.slice(ran.length), id)))
      }
      return ran
    } finally {
      // Only now, since a server that one check started may serve a later one.
      await Promise.all(shells.map((id) => terminals.close(id)))
    }
  }
}
