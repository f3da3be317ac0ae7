// The whole window, in a desktop browser.
import { Smartphone } from 'lucide-react'
import type { ReactNode } from 'react'
import type { Route } from '../../shared/routes.ts'
import { useCommands } from '../features/commands/index.ts'
import { useOutsideThePage } from '../features/devices/index.ts'
import { openInbox } from '../features/inbox/index.ts'
import { followAddressBar } from '../shell/address-bar.ts'
import { App } from '../shell/app.tsx'
import { mount } from '../shell/mount.tsx'
import { openWindow } from '../shell/opening.ts'
import { PAGES } from '../shell/pages.ts'
import { Button } from '../ui/button.tsx'
import { hasLeftPhoneLayout, switchLayout } from '../ui/layout.ts'

/** A link may be to a screen that only the phone has. */
function viewFor(route: Route | undefined): Route | undefined {
  if (route?.page === 'inbox') void openInbox()
  return route?.page && !PAGES.some(({ id }) => id === route.page) ? undefined : route
}

/** A page with no part may choose one by itself. */
const replaces = (before: Route, now: Route): boolean =>
  before.page !== undefined && before.page === now.page && !before.part

function InBrowser(): ReactNode {
  useOutsideThePage()
  useCommands([
    {
      id: 'layout.phone',
      label: 'Use the phone’s layout',
      icon: Smartphone,
      run: () => switchLayout('phone'),
    },
  ])
  if (!hasLeftPhoneLayout()) return <App />
  return (
    <div className="flex h-full flex-col">
      <Button
        icon={Smartphone}
        className="m-2 mb-0 h-12 self-start text-base"
        onClick={() => switchLayout('phone')}
      >
        Back to the phone’s layout
      </Button>
      <div className="min-h-0 flex-1">
        <App />
      </div>
    </div>
  )
}

export function start(): Promise<void> {
  const opened = openWindow().then(() => followAddressBar({ viewFor, replaces }))
  return mount(opened, <InBrowser />)
}
