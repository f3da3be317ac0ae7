import { isInside } from '../system/index.ts'
import { Git } from './runner.ts'

/** The only Git that may change a checkout's files, index or HEAD. The gate lends it, for one checkout and one change. */
export class HeldGit extends Git {
  readonly checkout: string
  private returned = false

  constructor({ processes }: Git, checkout: string) {
    super(processes)
    this.checkout = checkout
  }

  giveBack(): void {
    this.returned = true
  }

  protected override mayChange(cwd: string): boolean {
    return !this.returned && isInside(this.checkout, cwd)
  }
}
