import {
  ArrowRightLeft,
  Check,
  CircleSlash,
  CircleStop,
  GitMerge,
  GitPullRequest,
  RotateCw,
  SquareArrowOutUpRight,
} from 'lucide-react'
import type { Input } from '../../../shared/contract.ts'
import type { Group, Lane } from '../../../shared/methods/groups.ts'
import { listSome } from '../../../shared/text.ts'
import { call } from '../../host/client.ts'
import { ask } from '../../ui/dialog.tsx'
import { handOver } from '../agents/index.ts'
import { withApproval } from '../approval/index.ts'
import type { Command } from '../commands/index.ts'
import { goTo } from '../navigation/index.ts'
import { isReady } from './status.ts'

/** What can be done to a lane now. The first is the usual next step, if `primary`. */
export function laneActions(
  group: Group,
  lane: Lane,
  hasForge: boolean,
): (Command & { primary?: boolean })[] {
  const { phase, skipped, worktreeId } = lane
  const act = (action: Input<'groups.lane'>['action']): Promise<void> =>
    withApproval(group.projectId, () => call('groups.lane', { groupId: group.id, lane: lane.id, action }))
  const rivals =
    group.kind === 'variations' ? group.lanes.filter((other) => other !== lane && !other.skipped) : []
  const ready = isReady(lane)

  async function keep(): Promise<void> {
    const body = `The worktrees of ${listSome(rivals.map(({ branch }) => branch))} go to the trash. Their branches stay.`
    if (await ask(`Keep ${lane.branch}?`, body, { 'Keep this one': 'primary' })) await act('keep')
  }
  async function skip(): Promise<void> {
    const dependants = group.lanes
      .filter(({ dependsOn }) => dependsOn.includes(lane.id))
      .map(({ title }) => title)
    if (
      dependants.length === 0 ||
      (await ask(`Skip ${lane.title}?`, `What builds on it is skipped too: ${listSome(dependants)}.`, {
        Skip: 'danger',
      }))
    )
      await act('skip')
  }
  return [
    ready &&
      rivals.length > 0 && { id: 'lane.keep', label: 'Keep this one', icon: Check, primary: true, run: keep },
    ready &&
      rivals.length === 0 && {
        id: 'lane.land',
        label: 'Land',
        icon: GitMerge,
        primary: true,
        run: () => act('land'),
      },
    phase === 'failed' && {
      id: 'lane.retry',
      label: lane.staleBase ? `Rerun on ${group.base}` : 'Retry',
      icon: RotateCw,
      primary: !skipped,
      run: () => act('retry'),
    },
    ready &&
      hasForge &&
      phase === 'ready' && {
        id: 'lane.pr',
        label: 'Open pull request',
        icon: GitPullRequest,
        run: () => act('pr'),
      },
    !!worktreeId && {
      id: 'lane.open',
      label: 'Open its worktree',
      icon: SquareArrowOutUpRight,
      run: () => goTo({ projectId: group.projectId, worktreeId }),
    },
    !!worktreeId &&
      !skipped &&
      phase !== 'landed' && {
        id: 'lane.handOver',
        label: 'Hand over…',
        icon: ArrowRightLeft,
        run: () => handOver({ worktreeId }, { opensCard: false }),
      },
    !ready &&
      phase !== 'failed' &&
      phase !== 'landed' && {
        id: 'lane.stop',
        label: 'Stop this lane',
        icon: CircleStop,
        run: () => act('stop'),
      },
    !skipped &&
      phase !== 'landed' && { id: 'lane.skip', label: 'Skip this lane', icon: CircleSlash, run: skip },
  ].filter((action) => action !== false)
}
