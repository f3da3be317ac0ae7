// While a window is open, bases and pushed branches are fetched on a timer, so that "up to date" stays true.
import type { Output } from '../../../shared/contract.ts'
import type { Projects } from '../../checkouts/projects/index.ts'
import type { Watcher, Worktrees } from '../../checkouts/worktrees/index.ts'
import type { Foundations } from '../../platform/foundations.ts'
import { baseRemotes, findBranch, listRemotes, type Fetcher } from '../../platform/git/index.ts'
import type { ReadSettings } from '../../platform/settings/index.ts'
import { withoutHurry, type Signal } from '../../platform/system/index.ts'

type Deps = Foundations & {
  projects: Projects
  worktrees: Worktrees
  watcher: Watcher
  fetcher: Fetcher
  settings: ReadSettings
  settingsChanged: Signal<void>
}

/** The first fetch waits until the window has opened. */
const FIRST_AFTER_MS = 4000

export class BaseFetching {
  private readonly deps: Deps
  private timer: NodeJS.Timeout | undefined

  constructor(deps: Deps) {
    this.deps = deps
    const { watcher, settingsChanged, fetcher, projects, events } = deps
    for (const signal of [watcher.activeChanged, settingsChanged]) signal.on(() => this.plan(FIRST_AFTER_MS))
    fetcher.asked.on((folder) => {
      const project = projects.list().find(({ commonDir }) => commonDir === folder)
      if (project) events.changed('remotes', { projectId: project.id })
    })
  }

  async status(projectId: string): Promise<Output<'remotes.status'>> {
    const { git, projects, fetcher } = this.deps
    const { commonDir } = projects.present(projectId)
    const { at: fetchedAt, failure } = fetcher.heard(commonDir)
    return (await listRemotes(git, commonDir)).length === 0 ? null : { fetchedAt, failure }
  }

  async fetch(projectId: string): Promise<void> {
    const { git, projects, worktrees, fetcher } = this.deps
    const project = projects.present(projectId)
    const all = await worktrees.list(projectId)
    const bases = [...new Set(all.map(({ base }) => base))]
    const remotes = await listRemotes(git, project.commonDir)
    const tracked = await Promise.all(bases.map((base) => findBranch(git, project.commonDir, base)))
    const branches = [...new Set([...bases, ...all.flatMap(({ branch }) => branch ?? [])])]
    for (const remote of new Set(tracked.flatMap((base) => baseRemotes(remotes, base.remote?.name))))
      await fetcher.fetch(project, remote, branches)
    worktrees.announce(projectId)
  }

  private plan(afterMs: number): void {
    const { watcher, settings, projects, worktrees, log } = this.deps
    clearTimeout(this.timer)
    if (!watcher.active) return
    const everyMs = settings().fetchMinutes * 60_000
    if (everyMs === 0) return
    const round = async (): Promise<void> => {
      for (const { id, missing } of projects.list())
        if (watcher.active && !missing && worktrees.known(id).some(({ isMain }) => !isMain))
          await withoutHurry(() => this.fetch(id)).catch((error: unknown) => log('Fetching', error))
      this.plan(everyMs)
    }
    this.timer = setTimeout(round, Math.min(afterMs, everyMs)).unref()
  }
}
