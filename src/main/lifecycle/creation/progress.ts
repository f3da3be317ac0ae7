import type { Preparation, Step, Worktree } from '../../../shared/methods/worktrees.ts'
import { needsIsolating } from '../../checkouts/isolation/index.ts'
import type { Setup } from '../../checkouts/setup/index.ts'
import type { Worktrees } from '../../checkouts/worktrees/index.ts'

const MAKING: Step['name'][] = ['fetch', 'branch', 'checkout']

const waiting = (name: Step['name']): Step => ({ name, state: 'waiting', detail: '', progress: null })

/** The steps that follow the checkout. Those that most setups lack are listed only where there is work for them. */
export function stepsAfterCheckout(setup: Setup): Step[] {
  const data = needsIsolating(setup) ? ['data' as const] : []
  const migrate = setup.migrate.length > 0 ? ['migrate' as const] : []
  return (['copy', ...data, 'setup', ...migrate] as const).map(waiting)
}

export function notStarted(setup: Setup): Preparation {
  return {
    state: 'preparing',
    steps: [...MAKING.map(waiting), ...stepsAfterCheckout(setup)],
    error: null,
    warnings: setup.warnings,
    terminalId: null,
  }
}

/** Keeps one preparation's state in the store, which is both what the window shows and what a restart goes by. */
export class Progress {
  private readonly worktrees: Worktrees
  private readonly id: string
  private readonly onChange: (worktree: Worktree) => void
  private preparation: Preparation

  constructor(worktrees: Worktrees, id: string, onChange: (worktree: Worktree) => void) {
    this.worktrees = worktrees
    this.id = id
    this.onChange = onChange
    this.preparation = worktrees.get(id).preparation
  }

  get steps(): Step[] {
    return this.preparation.steps
  }

  find(name: Step['name']): Step | undefined {
    return this.steps.find((step) => step.name === name)
  }

  /** Keeps only how the checkout was made, so that nothing of the last run is shown as this one's. */
  forgetLastRun(): void {
    const steps = this.steps.filter(({ name }) => MAKING.includes(name))
    this.set({ state: 'preparing', steps, error: null, warnings: [], notes: [] })
  }

  /** Goes on from the checkout, with the steps of the setup as it is now. */
  restart(setup: Setup): void {
    this.set({ ...notStarted(setup), steps: [...this.steps, ...stepsAfterCheckout(setup)] })
  }

  isOver(name: Step['name']): boolean {
    return this.steps.some(
      (step) => step.name === name && (step.state === 'done' || step.state === 'skipped'),
    )
  }

  set(changes: Partial<Preparation>): void {
    const preparation = { ...this.preparation, ...changes }
    this.worktrees.update(this.id, { preparation })
    this.preparation = preparation
    if (this.worktrees.exists(this.id)) this.onChange(this.worktrees.get(this.id))
  }

  step(name: Step['name'], state: Step['state'], detail: string = '', progress: number | null = null): void {
    this.set({
      steps: this.steps.map((step) => (step.name === name ? { name, state, detail, progress } : step)),
    })
  }

  warn(...warnings: string[]): void {
    if (warnings.length > 0) this.set({ warnings: [...new Set([...this.preparation.warnings, ...warnings])] })
  }
}
