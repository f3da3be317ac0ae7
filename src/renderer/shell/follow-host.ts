import type { HostEvent, Notice, Place } from '../../shared/methods/host.ts'
import { goTo, isBoardShown, openPage } from '../features/navigation/index.ts'
import { desktop, on, subscribeEverywhere } from '../host/client.ts'
import { loadMachines } from '../host/machines.ts'
import { HERE, machineOf } from '../host/places.ts'
import { awaitUsersLook } from '../host/presence.ts'
import { knownProjects, projectLabel } from '../host/projects.ts'
import { forgetAnswersOf, invalidate } from '../host/queries.ts'
import { copyDraftsTo, forgetBoardViews, loadBoardViews, readView } from '../host/views.ts'
import { toastAbout } from '../ui/in-view.ts'
import { isPhoneLayout } from '../ui/layout.ts'
import { toast, toastFailure } from '../ui/toast.ts'

function leadsElsewhere({ projectId, worktreeId, agentId, groupId }: Place): boolean {
  if (!projectId) return false
  return Boolean(agentId || groupId) || !worktreeId || !isBoardShown(worktreeId)
}

function tell(notice: Notice, machine: string): void {
  awaitUsersLook()
  // There it would cover what the user is reading.
  if (notice.fleeting && notice.worktreeId && isPhoneLayout()) return
  const title = machine === HERE ? notice.title : `${notice.title}, on ${machine}`
  const { body, failed, groupId, agentId, worktreeId, about } = notice
  const subject = groupId ?? agentId ?? notice.itemId ?? (about && `${about}:${worktreeId}`)
  const action = leadsElsewhere(notice) ? { label: 'Show', run: () => goTo(notice) } : undefined
  if (subject) toastAbout(subject, title, body, action, failed)
  else toast(title, body, action, failed)
}

/** If the open project goes with its machine, the next board must not get the keys that were meant for it. */
async function followMachines(): Promise<void> {
  const open = knownProjects().find(({ id }) => id === readView('project'))
  const gone = await loadMachines()
  const isStillOpen = open && open.id === readView('project')
  if (
    isStillOpen &&
    machineOf({ projectId: open.id }) !== HERE &&
    !knownProjects().some(({ id }) => id === open.id)
  ) {
    openPage('settings', 'machines')
    toast(
      `${projectLabel(open)} has left the rail`,
      gone.length > 0 ? 'Its machine was removed.' : 'That machine no longer has it.',
    )
  }
  gone.forEach(forgetAnswersOf)
}

function followOwnHost(event: HostEvent): void {
  if (event.type === 'restored') loadBoardViews(event.worktreeId).catch(toastFailure)
  // A host that is lost meanwhile has a successor, which says `host` first.
  if (event.type === 'changed' && (event.topic === 'machines' || event.topic === 'host'))
    followMachines().catch(() => {})
}

function followOtherHost(event: HostEvent, machine: string, views: Promise<void>): void {
  if (event.type === 'changed' && event.topic === 'host')
    views.then(() => copyDraftsTo(machine)).catch(() => {})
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
    else if (event.type === 'show' && !desktop.inBrowser) void views.then(() => goTo(event))
    else if (event.type === 'notice') tell(event, machine)
    if (machine === HERE) followOwnHost(event)
    else followOtherHost(event, machine, views)
  }
  // `spinney .` is meant for the app, and never for a browser that may be somewhere else.
  subscribeEverywhere('host.events', { window: !desktop.inBrowser }, onEvent, toastFailure)
}

export function watchCheckouts(): void {
  subscribeEverywhere('host.watch', {}, () => {}, toastFailure)
}
