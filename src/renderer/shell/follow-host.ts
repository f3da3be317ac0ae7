import type { HostEvent, Place } from '../../shared/methods/host.ts'
import { goTo, isBoardShown } from '../features/navigation/index.ts'
import { on, subscribeEverywhere } from '../host/client.ts'
import { loadMachines } from '../host/machines.ts'
import { HERE } from '../host/places.ts'
import { forgetAnswersOf, invalidate } from '../host/queries.ts'
import { forgetBoardViews, loadBoardViews } from '../host/views.ts'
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

function followOwnHost(event: HostEvent): void {
  if (event.type === 'restored') loadBoardViews(event.worktreeId).catch(toastFailure)
  if (event.type === 'changed' && (event.topic === 'machines' || event.topic === 'host'))
    // A host that is lost meanwhile has a successor, which says `host` first.
    loadMachines().then(
      (gone) => gone.forEach(forgetAnswersOf),
      () => {},
    )
}

function followOtherHost(event: HostEvent, machine: string): void {
  if (event.type === 'forgotten') forgetBoardViews(event.worktreeId)
  if (event.type === 'notice')
    on(machine)
      .call('inbox.heard', { title: event.title, body: event.body })
      .catch(() => {})
}

/** `views` resolves once the saved place is loaded, which would otherwise replace one that the host asks for. */
export function followHosts(views: Promise<void>): void {
  function onEvent(event: HostEvent, machine: string): void {
    if (event.type === 'changed') invalidate(event.topic, event, machine)
    else if (event.type === 'show') void views.then(() => goTo(event))
    else if (event.type === 'notice') tell(event)
    if (machine === HERE) followOwnHost(event)
    else followOtherHost(event, machine)
  }
  subscribeEverywhere('host.events', { window: true }, onEvent, toastFailure)
}

export function watchCheckouts(): void {
  subscribeEverywhere('host.watch', {}, () => {}, toastFailure)
}
