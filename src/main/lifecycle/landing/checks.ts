import type { Worktree } from '../../../shared/methods/worktrees.ts'
import { endOf } from '../../../shared/quoting.ts'
import { count, firstLine } from '../../../shared/text.ts'
import { runSteps, type Environments } from '../../checkouts/environments/index.ts'
import type { Projects } from '../../checkouts/projects/index.ts'
import type { Setup, Setups } from '../../checkouts/setup/index.ts'
import { present, refuseUntrustedFork } from '../../checkouts/worktrees/index.ts'
import type { Foundations } from '../../platform/foundations.ts'
import { snapshotTree } from '../../platform/git/index.ts'
import type { ReadSettings } from '../../platform/settings/index.ts'

type Deps = Foundations & {
  projects: Projects
  setups: Setups
  environments: Environments
  settings: ReadSettings
}

export interface CheckResult {
  /** `none`: the project has no checks. */
  outcome: 'passed' | 'failed' | 'timed-out' | 'none'
  /** One sentence. */
  summary: string
  output: string
  /** The files as they were when the checks began. The result says nothing of any other tree. */
  tree: string
}

interface CheckOptions {
  signal: AbortSignal
  onTerminal?: (terminalId: string) => void
  /** By default, the project's as it is now. */
  setup?: Setup
}

/** Runs a project's `checks`. */
export class Checks {
  /** Each with the digest of its setup. They only serve to explain another tree's failure. */
  readonly passedTrees = new Set<string>()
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
  async run(worktree: Worktree, { setup: given, ...options }: CheckOptions): Promise<CheckResult> {
    refuseUntrustedFork(present(worktree))
    const [setup, tree] = await Promise.all([
      given ?? this.setupOf(worktree.projectId),
      snapshotTree(this.deps.git, worktree.path),
    ])
    if (setup.checks.length === 0)
      return { outcome: 'none', summary: 'No checks are configured.', output: '', tree }
    const { limitMs } = this
    const { exitCode, output, lastStep } = await runSteps(this.deps, {
      worktree,
      setup,
      kind: 'checks',
      limitMs,
      ...options,
    })
    const result = { tree, output: endOf(output, 150) }
    if (exitCode === 0) return { ...result, outcome: 'passed', summary: 'The checks passed.' }
    const check = lastStep ? `The check \`${firstLine(lastStep, 80)}\`` : 'A check'
    return exitCode === null
      ? {
          ...result,
          outcome: 'timed-out',
          summary: `${check} was stopped after ${count(limitMs / 60_000, 'minute')}.`,
        }
      : { ...result, outcome: 'failed', summary: `${check} failed with exit code ${exitCode}.` }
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
}
