import { X } from 'lucide-react'
import type { ReactNode } from 'react'
import { create } from 'zustand'
import type { Group, LaneLanding } from '../../../shared/methods/groups.ts'
import { count } from '../../../shared/text.ts'
import { call } from '../../host/client.ts'
import { IconButton } from '../../ui/button.tsx'
import { toastAbout } from '../../ui/in-view.ts'
import { withApproval } from '../approval/index.ts'
import { goTo } from '../navigation/index.ts'
import { isReady } from './status.ts'

/** By group. Landing takes minutes, in which the user may leave the page. */
export const useLandAll = create<Record<string, 'under-way' | LaneLanding[] | undefined>>(() => ({}))

function summarise(lanes: LaneLanding[]): string {
  const left = lanes.filter(({ landed }) => !landed).length
  return `Landed ${count(lanes.length - left, 'lane')}${left > 0 ? `, and left ${left}` : ''}`
}

export async function landAll({ id: groupId, projectId, goal, lanes }: Group): Promise<void> {
  const only = lanes.filter(isReady).map(({ id }) => id)
  let outcome: LaneLanding[] | undefined
  useLandAll.setState({ [groupId]: 'under-way' })
  try {
    outcome = await withApproval(projectId, () => call('groups.landAll', { groupId, only }))
    toastAbout(groupId, summarise(outcome), goal, { label: 'Show', run: () => goTo({ projectId, groupId }) })
  } finally {
    useLandAll.setState({ [groupId]: outcome })
  }
}

/** It goes once a lane that it tells of has landed after all. */
export function LandAllOutcome({ group }: { group: Group }): ReactNode {
  const outcome = useLandAll((all) => all[group.id])
  if (!Array.isArray(outcome)) return null
  const left = outcome.filter(({ landed }) => !landed)
  if (group.lanes.some(({ id, phase }) => phase === 'landed' && left.some((lane) => lane.id === id)))
    return null
  return (
    <div
      role="status"
      tabIndex={0}
      className="max-h-[40%] shrink-0 overflow-y-auto border-t border-line px-3 py-2"
    >
      <p className="flex items-center justify-between font-semibold">
        {summarise(outcome)}
        <IconButton
          icon={X}
          label="Dismiss"
          className="-mr-1"
          onClick={() => useLandAll.setState({ [group.id]: undefined })}
        />
      </p>
      {left.map(({ id, title, reason }) => (
        <p key={id} className="mt-1 text-xs text-muted wrap-anywhere select-text">
          <span className="text-text">{title} did not land.</span> {reason}
        </p>
      ))}
    </div>
  )
}
