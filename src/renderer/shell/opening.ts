// What the window asks for before it first draws, so that it draws once, and the open board comes first.
import type { Project } from '../../shared/methods/projects.ts'
import { savedScope } from '../features/git-card/index.ts'
import { chosenCheckout, chosenProject } from '../features/navigation/index.ts'
import { hasFiles } from '../features/worktrees/index.ts'
import { call } from '../host/client.ts'
import { loadMachines } from '../host/machines.ts'
import { HERE, machineOf } from '../host/places.ts'
import { reportPresence } from '../host/presence.ts'
import { knownProjects } from '../host/projects.ts'
import { endOpening, fetchHost, fetchHostOn, hostQuery, invalidate, queryClient } from '../host/queries.ts'
import { loadViews, readView } from '../host/views.ts'
import { followHosts, watchCheckouts } from './follow-host.ts'

/** Text that is laid out before its font is there makes Chromium search the system's fonts. */
const FONTS = ['13px "Inter Variable"', '13px "JetBrains Mono Variable"']
/** How long the open board may keep Git to itself. */
const MOST_OPENING_MS = 1500

/** None of this needs Git, which waits for the user's login shell. */
async function fetchBoard({ id: projectId }: Project): Promise<void> {
  const [known] = await Promise.all([
    call('worktrees.known', { projectId }),
    fetchHost('agents.list', { projectId }),
    fetchHost('groups.list', { projectId }),
    fetchHost('landing.list', { projectId }),
  ])
  if (known.length > 0) queryClient.setQueryData(hostQuery('worktrees.list', { projectId }).queryKey, known)
  const checkout = chosenCheckout(known, readView(`open:${projectId}`))
  if (checkout && hasFiles(checkout))
    void queryClient.prefetchQuery(
      hostQuery('review.changes', { worktreeId: checkout.id, scope: savedScope(checkout) }),
    )
}

async function startTheRest(): Promise<void> {
  const reads = queryClient.getQueryCache().findAll({ queryKey: ['review.changes'] })
  await Promise.race([
    Promise.allSettled(reads.map(async ({ promise }) => promise)),
    new Promise((resolve) => setTimeout(resolve, MOST_OPENING_MS)),
  ])
  // Safari has none.
  if ('requestIdleCallback' in window)
    await new Promise((resolve) => requestIdleCallback(resolve, { timeout: MOST_OPENING_MS / 5 }))
  invalidate('worktrees')
  keepCurrent()
}

function keepCurrent(): void {
  watchCheckouts()
  endOpening()
  reportPresence()
}

async function fetchBasics(): Promise<void> {
  const views = loadViews()
  followHosts(views)
  await Promise.all([
    fetchHostOn(HERE, 'projects.list', {}),
    fetchHostOn(HERE, 'settings.get', {}),
    fetchHostOn(HERE, 'agents.list', {}),
    fetchHostOn(HERE, 'inbox.list', {}),
    loadMachines(),
    views,
  ])
}

/** It has no board to put first. */
export async function openPhone(): Promise<void> {
  await fetchBasics()
  keepCurrent()
}

/** Resolves when the first paint would be the right place in the right theme. */
export async function openWindow(): Promise<void> {
  const basics = fetchBasics()
  const fonts = Promise.allSettled(FONTS.map((font) => document.fonts.load(font)))
  await basics
  const project = chosenProject(knownProjects(), readView('project'))
  // The window never waits for another machine.
  const isAtHand = project && !project.missing && machineOf({ projectId: project.id }) === HERE
  // A failure is left to the part of the window that shows the answer.
  await Promise.allSettled([isAtHand && fetchBoard(project), fonts])
  void startTheRest()
}
