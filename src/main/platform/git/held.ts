import { isInside, newId } from '../system/index.ts'
import { enclosingChanges } from './enclosing-changes.ts'
import { Git, type GitOptions, type GitResult } from './runner.ts'

/** The only Git that may change a checkout's files, index or HEAD. The gate lends it, for one checkout and one change. */
export class HeldGit extends Git {
  readonly checkout: string
  private readonly changeId = newId()
  private readonly outerIds = enclosingChanges()
  private returned = false

  constructor({ processes }: Git, checkout: string) {
    super(processes)
    this.checkout = checkout
  }

  /** Whether the work that asks was started by one of this Git's own hooks. */
  get isWaitingForCaller(): boolean {
    return !this.returned && enclosingChanges().includes(this.changeId)
  }

  /** The command line passes the variable on to the host, should a hook call it. */
  override run(cwd: string, args: string[], options: GitOptions = {}): Promise<GitResult> {
    const SPINNEY_WITHIN_CHANGES = [...this.outerIds, this.changeId].join()
    return super.run(cwd, args, { ...options, env: { ...options.env, SPINNEY_WITHIN_CHANGES } })
  }

  giveBack(): void {
    this.returned = true
  }

  protected override mayChange(cwd: string): boolean {
    return !this.returned && isInside(this.checkout, cwd)
  }
}
