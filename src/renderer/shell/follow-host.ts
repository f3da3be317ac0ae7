import type { HostEvent, Place } from '../../shared/methods/host.ts'
import { goTo, isBoardShown } from '../features/navigation/index.ts'
import { subscribe } from '../host/client.ts'
import { invalidate } from '../host/queries.ts'
import { loadBoardViews } from '../host/views.ts'
import { toastAbout } from '../ui/in-view.ts'
import { toast, toastFailure } from '../ui/toast.ts'

function leadsElsewhere({ projectId, worktreeId, agentId, groupId }: Place): boolean {
  if (!projectId) return false
  return Boolean(agentId || groupId) || !worktreeId || !isBoardShown(worktreeId)
}

function tell(notice: Extract<HostEvent, { type: 'notice' }>): void {
  const { title, body, failed, groupId, agentId, worktreeId, about } = notice
  const subject = groupId ?? agentId ?? (about && `${about}:${worktreeId}`)
  const action = leadsElsewhere(notice) ? { label: 'Show', run: () => goTo(notice) } : undefined
  if (subject) toastAbout(subject, title, body, action, failed)
  else toast(title, body, action, failed)
}

/** `views` resolves once the saved place is loaded, which would otherwise replace one that the host asks for. */
export function followHost(views: Promise<void>): void {
  subscribe(
    'host.events',
    { window: true },
    (event) => {
      if (event.type === 'changed') invalidate(event.topic, event)
      else if (event.type === 'restored') loadBoardViews(event.worktreeId).catch(toastFailure)
      else if (event.type === 'show') void views.then(() => goTo(event))
      else if (event.type === 'notice') tell(event)
    },
    toastFailure,
  )
}

export function watchCheckouts(): void {
  subscribe('host.watch', {}, () => {}, toastFailure)
}
