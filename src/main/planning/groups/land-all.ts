import { SpinneyError } from '../../../shared/errors.ts'
import type { LaneLanding } from '../../../shared/methods/groups.ts'
import { listSome } from '../../../shared/text.ts'
import { abortable } from '../../platform/system/index.ts'
import type { Groups } from './groups.ts'
import type { GroupState, LaneState } from './model.ts'
import { parentsOf } from './scheduler.ts'
import { describeGroup, waitsForUser, type ViewDeps } from './view.ts'

type Deps = ViewDeps & { groups: Groups }

/** One whose parent stays behind is not sent, or it would land at some later time, unasked. */
function canGo(group: GroupState, lane: LaneState, only?: string[]): boolean {
  const isPromised = lane.wanted === 'land' && lane.stage !== 'failed' && lane.stage !== 'skipped'
  const isReady = lane.stage === 'ready' && (only?.includes(lane.id) ?? true)
  return (
    (isPromised || isReady || lane.stage === 'land') &&
    parentsOf(group, lane).every((parent) => parent.stage === 'landed' || canGo(group, parent, only))
  )
}

function whyNot(group: GroupState, lane: LaneState, blocker: string): string {
  const behind = parentsOf(group, lane).filter(({ stage }) => stage !== 'landed')
  const follows = lane.wanted === 'land' ? ', and will then land by itself' : ''
  if (['failed', 'skipped', 'land'].includes(lane.stage)) return blocker
  if (behind.length > 0)
    return `It waits for ${listSome(behind.map(({ title }) => title))} to land${follows}.`
  if (group.halt) return 'The group was stopped.'
  return lane.stage === 'ready' ? 'It became ready only afterwards.' : 'It is not ready yet.'
}

/** Sends the ready lanes on their way, and waits until none can get further. With `only`, just those among them. */
export async function landAll(
  deps: Deps,
  { groupId, only }: { groupId: string; only?: string[] },
  signal: AbortSignal,
): Promise<LaneLanding[]> {
  const { journal, runner, groups } = deps
  const before = journal.get(groupId)
  const open = before.lanes.filter(({ stage }) => stage !== 'landed' && stage !== 'skipped')
  if (before.kind === 'variations' && open.length > 1)
    throw new SpinneyError(
      'wrong-state',
      'These lanes are variations of one task.',
      'Keep one, and land that.',
    )
  const going = open.filter((lane) => canGo(before, lane, only))
  if (going.length === 0)
    throw new SpinneyError(
      'wrong-state',
      'No lane of this group can land now.',
      'A lane lands once it is ready, after those that it builds on.',
    )
  for (const { id, stage } of going) if (stage === 'ready') await groups.act(groupId, id, 'land')

  const over = Promise.withResolvers<GroupState>()
  let group = before
  const stop = runner.settled.on(() => {
    const now = journal.find(groupId)
    group = now ?? group
    if (!now || waitsForUser(deps, now) || !now.lanes.some((lane) => canGo(now, lane, [])))
      over.resolve(group)
  })
  runner.soon()
  const after = await abortable(over.promise, signal).finally(stop)
  const described = describeGroup(deps, after).lanes
  return after.lanes.flatMap((lane, index) => {
    const { id, title, branch, stage } = lane
    const landed = stage === 'landed'
    const reason = landed ? '' : whyNot(after, lane, described[index]?.blocker ?? '')
    return open.some((each) => each.id === id) ? { id, title, branch, landed, reason } : []
  })
}
