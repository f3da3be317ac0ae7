import type { PullRequest } from '../../../shared/methods/forge.ts'
import { untilAborted } from '../../../shared/peer.ts'
import { standingOf } from '../../../shared/pull-requests.ts'
import type { Projects } from '../../checkouts/projects/index.ts'
import type { Worktrees } from '../../checkouts/worktrees/index.ts'
import type { Forges } from './forges.ts'
import type { PullRequests } from './pull-requests.ts'

type Deps = { projects: Projects; worktrees: Worktrees; forges: Forges; pullRequests: PullRequests }

const PAUSES_MS = { afterAction: 3000, waiting: 20_000, quiet: 120_000, hidden: 600_000 }

function changesSoon(pull: PullRequest): boolean {
  if (pull.state !== 'open') return false
  const checksRun = pull.checks.some(({ state }) => state === 'running')
  return checksRun || standingOf(pull).kind === 'waiting'
}

/** Asks each project's forge in turn while a window is open, and never otherwise. */
export class Poller {
  private readonly deps: Deps
  private readonly windows = new Set<{ visible: boolean }>()
  private readonly askedAt = new Map<string, number>()
  private readonly stirred = new Set<string>()
  private timer: NodeJS.Timeout | undefined

  constructor(deps: Deps) {
    this.deps = deps
    deps.pullRequests.stirred.on((projectId) => {
      this.stirred.add(projectId)
      this.askedAt.set(projectId, Date.now())
      this.plan()
    })
  }

  async follow(visible: boolean, signal: AbortSignal): Promise<void> {
    const window = { visible }
    this.windows.add(window)
    this.plan()
    await untilAborted(signal)
    this.windows.delete(window)
    this.plan()
  }

  stop(): void {
    this.windows.clear()
    this.plan()
  }

  private pauseFor(projectId: string): number {
    const { worktrees, pullRequests } = this.deps
    if (![...this.windows].some(({ visible }) => visible)) return PAUSES_MS.hidden
    if (this.stirred.has(projectId)) return PAUSES_MS.afterAction
    const pulls = worktrees.known(projectId).flatMap((worktree) => pullRequests.known(worktree) ?? [])
    return pulls.some(changesSoon) ? PAUSES_MS.waiting : PAUSES_MS.quiet
  }

  private plan(): void {
    clearTimeout(this.timer)
    if (this.windows.size === 0) return
    let next = PAUSES_MS.quiet
    for (const { id } of this.deps.projects.list().filter(({ missing }) => !missing)) {
      if (this.deps.forges.stillHasNone(id)) continue
      const due = (this.askedAt.get(id) ?? 0) + this.pauseFor(id) - Date.now()
      if (due > 0) next = Math.min(next, due)
      else {
        this.askedAt.set(id, Date.now())
        this.stirred.delete(id)
        // A failure is kept for the window to show.
        void this.deps.pullRequests
          .refresh(id)
          .catch(() => {})
          .then(() => this.plan())
      }
    }
    this.timer = setTimeout(() => this.plan(), next).unref()
  }
}
