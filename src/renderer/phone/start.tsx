import type { Route } from '../../shared/routes.ts'
import { followAddressBar } from '../shell/address-bar.ts'
import { mount } from '../shell/mount.tsx'
import { openPhone } from '../shell/opening.ts'
import { PhoneApp } from './phone-app.tsx'

/** An iPhone lays its keyboard over the page, and scrolls the page under it. */
function followKeyboard(view: VisualViewport): void {
  const { style } = document.documentElement
  function measure(): void {
    // Pinching changes these too, and should move nothing.
    if (view.scale > 1) return
    style.setProperty('--in-view', `${view.height}px`)
    style.setProperty('--keyboard', `${Math.max(0, innerHeight - view.height - view.offsetTop)}px`)
  }
  view.addEventListener('resize', measure)
  view.addEventListener('scroll', measure)
  measure()
}

function viewFor(route: Route | undefined): Route {
  if (!route) return { page: 'inbox' }
  // The main checkout's board is a project's own place in the window.
  return route.page || route.worktreeId ? route : { ...route, page: 'work' }
}

/** A task that has been started is not to be gone back to, nor is another terminal of the same screen. */
const replaces = (before: Route, now: Route): boolean =>
  before.page === 'new' || (before.page === 'terminal' && now.page === 'terminal')

export function start(): Promise<void> {
  followKeyboard(visualViewport!)
  const opened = openPhone().then(() => followAddressBar({ viewFor, replaces }))
  return mount(opened, <PhoneApp />)
}
