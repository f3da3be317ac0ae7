import type { Preparation, Step, Worktree } from '../../shared/methods/worktrees.ts'
import type { Worktrees } from '../worktrees/worktrees.ts'

const STEP_NAMES = ['fetch', 'branch', 'checkout', 'copy', 'setup'] as const

export const NOT_STARTED: Preparation = {
  state: 'preparing',
  steps: STEP_NAMES.map((name) => ({ name, state: 'waiting', detail: '', progress: null })),
  error: null,
  warnings: [],
  terminalId: null,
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

  isOver(name: Step['name']): boolean {
    return this.steps.some(
      (step) => step.name === name && (step.state === 'done' || step.state === 'skipped'),
    )
  }

  set(changes: Partial<Preparation>): void {
    this.preparation = { ...this.preparation, ...changes }
    if (!this.worktrees.exists(this.id)) return
    this.worktrees.update(this.id, { preparation: this.preparation })
    this.onChange(this.worktrees.get(this.id))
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
