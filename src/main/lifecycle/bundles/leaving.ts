import { departure, memberIds, memberName } from '../../../shared/members.ts'
import { tidyFolder } from '../../checkouts/bundles/index.ts'
import { isScratch } from '../../checkouts/worktrees/index.ts'
import type { Foundations } from '../../platform/foundations.ts'
import type { Trash } from '../cleanup/index.ts'
import { pointOthers, type PointingDeps } from './pointing.ts'

type Deps = Foundations & PointingDeps & { trash: Trash }

/** Tidies a bundle's folder once it is empty, and tells of a member that went other than through the trash. */
export function followLeaving(deps: Deps): void {
  const { worktrees, trash, events, background } = deps
  worktrees.forgotten.on((gone) => {
    if (!gone.folder || isScratch(gone)) return
    const staying = memberIds(gone).filter((id) => worktrees.exists(id))
    if (staying.length === 0) tidyFolder(gone.folder)
    // Its agents, apps and evidence were the whole task's.
    for (const topic of ['agents', 'apps', 'evidence'] as const) events.changed(topic)
    if (trash.holds(gone.id) || gone.preparation.state === 'preparing') return
    const news = departure(
      memberName(gone),
      'was removed outside Spinney',
      'Add it again to take up its branch.',
    )
    for (const id of staying) worktrees.warn(id, [news])
    background.run(`Letting go of ${memberName(gone)}`, pointOthers(deps, gone, 'left'))
  })
}
