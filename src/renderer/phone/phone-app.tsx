import { Monitor } from 'lucide-react'
import { lazy, Suspense, type ComponentType, type ReactNode } from 'react'
import { useOutsideThePage } from '../features/devices/index.ts'
import { usePage } from '../features/navigation/index.ts'
import { useThemeOnPage } from '../features/settings/index.ts'
import { Button } from '../ui/button.tsx'
import { Dialogs } from '../ui/dialog.tsx'
import { Empty } from '../ui/empty.tsx'
import { ErrorBoundary } from '../ui/error-boundary.tsx'
import { switchLayout } from '../ui/layout.ts'
import { Toasts } from '../ui/toasts.tsx'
import { InboxScreen } from './inbox-screen.tsx'
import { Screen } from './screen.tsx'

/** By the window's pages, so that what leads somewhere there does so here. Only the inbox loads at first. */
const SCREENS = new Map<string | null, ComponentType<{ part?: string }>>([
  ['inbox', InboxScreen],
  ['work', lazy(() => import('./work-screen.tsx'))],
  ['new', lazy(() => import('./new-task-screen.tsx'))],
  ['review', lazy(() => import('./review-screen.tsx'))],
  ['terminal', lazy(() => import('./terminal-screen.tsx'))],
  ['more', lazy(() => import('./more-screen.tsx'))],
  [null, lazy(() => import('./worktree-screen.tsx'))],
])

function OnlyInTheWindow(): ReactNode {
  return (
    <Screen title="Spinney" parent="inbox">
      <Empty
        icon={Monitor}
        title="This page is made for a larger screen"
        hint="You can open it here all the same."
      >
        <Button onClick={() => switchLayout('window')}>Use the window’s layout</Button>
      </Empty>
    </Screen>
  )
}

export function PhoneApp(): ReactNode {
  const { page, part } = usePage()
  const Shown = SCREENS.get(page) ?? OnlyInTheWindow
  useThemeOnPage()
  useOutsideThePage()
  return (
    <>
      <div className="fixed inset-x-0 bottom-(--keyboard) mx-auto flex h-(--in-view) max-w-3xl flex-col px-[env(safe-area-inset-left)] pt-[env(safe-area-inset-top)] pb-[env(safe-area-inset-bottom)]">
        <ErrorBoundary key={page}>
          <Suspense fallback={<Screen title="" parent="inbox" />}>
            <Shown part={part} />
          </Suspense>
        </ErrorBoundary>
      </div>
      <Dialogs />
      <Toasts />
    </>
  )
}
