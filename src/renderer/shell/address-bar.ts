// Keeps a browser's address and the open view in step, so that reload, Back and links work.
import { formatRoute, parseRoute, type Route } from '../../shared/routes.ts'
import { PAIRING_MARK } from '../../shared/serving.ts'
import { chosenProject, closeWorktree, goTo, openPage, usePage } from '../features/navigation/index.ts'
import { knownProjects } from '../host/projects.ts'
import { fetchHost } from '../host/queries.ts'
import { readView, useViews } from '../host/views.ts'
import { dismissDialogs } from '../ui/dialog.tsx'
import { toast } from '../ui/toast.ts'

export interface Layout {
  /** What it shows for an address, or for none. Undefined leaves it where it is. */
  viewFor: (route: Route | undefined) => Route | undefined
  /** Whether a view takes the place of the one before in the history, so that Back passes over that. */
  replaces: (before: Route, now: Route) => boolean
}

function currentRoute(): Route {
  const { page, part } = usePage.getState()
  const projectId = chosenProject(knownProjects(), readView('project'))?.id
  return page ? { page, part, projectId } : { projectId, worktreeId: readView(`open:${projectId}`) }
}

/** Another board is shown in its place, which could be taken for the one that was meant. */
async function sayIfGone({ projectId, worktreeId }: Route): Promise<void> {
  if (!projectId) return
  if (!knownProjects().some(({ id }) => id === projectId))
    return toast('That project is no longer on the rail')
  if (worktreeId && !(await fetchHost('worktrees.list', { projectId })).some(({ id }) => id === worktreeId))
    toast('That worktree is gone')
}

function show(route: Route): void {
  const { page, part, ...place } = route
  goTo(place)
  if (place.projectId && !page && !place.worktreeId) closeWorktree(place.projectId)
  openPage(page ?? null, part)
  // A failure to list them shows in the view itself.
  sayIfGone(route).catch(() => {})
}

export function followAddressBar({ viewFor, replaces }: Layout): void {
  let shown: Route
  function read(): void {
    dismissDialogs()
    const route = viewFor(parseRoute(location.hash))
    if (route) show(route)
    shown = currentRoute()
    history.replaceState(history.state, '', formatRoute(shown))
  }
  function write(): void {
    const [before, now] = [shown, currentRoute()]
    if (formatRoute(now) === formatRoute(before)) return
    shown = now
    if (replaces(before, now)) history.replaceState(history.state, '', formatRoute(now))
    else history.pushState({ hasEarlier: true }, '', formatRoute(now))
  }
  read()
  window.addEventListener('popstate', () => location.hash.startsWith(PAIRING_MARK) || read())
  // One move changes several things, and is one step.
  const writeSoon = (): void => queueMicrotask(write)
  usePage.subscribe(writeSoon)
  useViews.subscribe(writeSoon)
}

/** To where the user came from, or to that page if they came by a link. */
export function goBack(page: string): void {
  if (history.state?.hasEarlier) history.back()
  else openPage(page)
}
