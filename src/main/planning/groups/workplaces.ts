import type { NewMember, Worktree } from '../../../shared/methods/worktrees.ts'
import type { Worktrees } from '../../checkouts/worktrees/index.ts'
import type { Creation } from '../../lifecycle/creation/index.ts'
import type { Foundations } from '../../platform/foundations.ts'
import { abortable } from '../../platform/system/index.ts'
import type { Threads } from '../threads/index.ts'
import type { GroupState } from './model.ts'

export type WorkplaceDeps = Foundations & { creation: Creation; worktrees: Worktrees; threads: Threads }

interface Workplace {
  branch: string
  title: string
  task: string
  with?: NewMember[]
}

function prepared({ worktrees }: WorkplaceDeps, id: string, signal: AbortSignal): Promise<void> {
  const over = Promise.withResolvers<void>()
  const look = (): void => {
    const members = worktrees.exists(id) ? worktrees.membersOf(worktrees.get(id)) : []
    if (members.every(({ preparation }) => preparation.state !== 'preparing')) over.resolve()
  }
  const stop = worktrees.changed.on(look)
  look()
  return abortable(over.promise, signal).finally(stop)
}

/** A prepared worktree on this branch, in the group's thread. One that an earlier attempt began is taken up. */
export async function ensureWorktree(
  deps: WorkplaceDeps,
  group: GroupState,
  place: Workplace,
  signal: AbortSignal,
): Promise<Worktree> {
  const { creation, worktrees, threads } = deps
  const { projectId, base, threadId, folder } = group
  const begun = (await worktrees.list(projectId)).find(
    ({ branch, isMain }) => branch === place.branch && !isMain,
  )
  if (begun) await prepared(deps, begun.id, signal)
  // Before the setup runs, which may need the thread's keys.
  const join = ({ id }: Worktree): void => {
    if (worktrees.exists(id) && !threads.of(id)) threads.join(threadId, id)
  }
  if (!begun || !worktrees.exists(begun.id)) {
    const request = { ...place, projectId, base, agent: 'none', carryChanges: false }
    return abortable(creation.create(request, join, { parentFolder: folder, quiet: true }), signal)
  }
  join(begun)
  for (const { id, preparation } of worktrees.membersOf(worktrees.get(begun.id)))
    if (preparation.state !== 'ready') await abortable(creation.retry(id), signal)
  return worktrees.get(begun.id)
}
