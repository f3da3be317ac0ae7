import { Monitor } from 'lucide-react'
import { lazy, Suspense, type ComponentType, type ReactNode } from 'react'
import { useOutsideThePage } from '../features/devices/index.ts'
import { usePage } from '../features/navigation/index.ts'
import { useThemeOnPage } from '../features/settings/index.ts'
import { untilConnected } from '../host/machines.ts'
import { HERE } from '../host/places.ts'
import { Button } from '../ui/button.tsx'
import { Dialogs } from '../ui/dialog.tsx'
import { Empty } from '../ui/empty.tsx'
import { ErrorBoundary } from '../ui/error-boundary.tsx'
import { switchLayout } from '../ui/layout.ts'
import { Toasts } from '../ui/toasts.tsx'
import { InboxScreen } from './inbox-screen.tsx'
import { isTab, Screen, TabScreen } from './screen.tsx'

type ScreenBody = ComponentType<{ part?: string }>

/** It waits out a cut, since a file that has failed to load stays failed. */
const later = (load: () => Promise<{ default: ScreenBody }>): ScreenBody =>
  lazy(() => untilConnected(HERE).then(load))

/** By the window's pages, so that what leads somewhere there does so here. Only the inbox loads at first. */
const SCREENS = new Map<string | null, ScreenBody>([
  ['inbox', InboxScreen],
  ['work', later(() => import('./work-screen.tsx'))],
  ['new', later(() => import('./new-task-screen.tsx'))],
  ['review', later(() => import('./review-screen.tsx'))],
  ['terminal', later(() => import('./terminal-screen.tsx'))],
  ['more', later(() => import('./more-screen.tsx'))],
  [null, later(() => import('./worktree-screen.tsx'))],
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
  const inEmptyScreen = (content: ReactNode): ReactNode =>
    isTab(page) && !part ? (
      <TabScreen title="">{content}</TabScreen>
    ) : (
      <Screen title="" parent="inbox">
        {content}
      </Screen>
    )
  useThemeOnPage()
  useOutsideThePage()
  return (
    <>
      <div className="fixed inset-x-0 bottom-(--keyboard) mx-auto flex h-(--in-view) max-w-3xl flex-col px-[env(safe-area-inset-left)] pt-[env(safe-area-inset-top)] pb-[env(safe-area-inset-bottom)]">
        <ErrorBoundary key={page} around={inEmptyScreen}>
          <Suspense fallback={inEmptyScreen(null)}>
            <Shown part={part} />
          </Suspense>
        </ErrorBoundary>
      </div>
      <Dialogs />
      <Toasts />
    </>
  )
}
