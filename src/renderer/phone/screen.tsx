import { ChevronLeft, ClipboardCheck, Ellipsis, GitBranch, Inbox, Plus, type LucideIcon } from 'lucide-react'
import type { ReactNode } from 'react'
import { useToReview } from '../features/evidence/index.ts'
import { useInbox } from '../features/inbox/index.ts'
import { LinkNotices } from '../features/machines/index.ts'
import { openPage, usePage } from '../features/navigation/index.ts'
import { goBack } from '../shell/address-bar.ts'
import { Button, IconButton } from '../ui/button.tsx'
import { classes } from '../ui/classes.ts'
import { useKeptScroll } from './kept-scroll.ts'

interface TabProps {
  page: string
  label: string
  icon: LucideIcon
  count?: number
  needsUser?: boolean
}

function Tab({ page, label, icon: Icon, count = 0, needsUser }: TabProps): ReactNode {
  const isOpen = usePage((open) => open.page === page)
  return (
    <button
      type="button"
      aria-current={isOpen && 'page'}
      className={classes(
        'relative flex h-14 flex-1 flex-col items-center justify-center gap-0.5 text-[11px] font-medium',
        isOpen ? 'text-accent' : 'text-muted',
      )}
      onClick={() => openPage(page)}
    >
      <Icon className="size-5.5" strokeWidth={1.75} />
      {label}
      {count > 0 && (
        <span
          className={classes(
            'absolute top-1 left-1/2 ml-1.5 min-w-4.5 rounded-full px-1 leading-4.5',
            needsUser ? 'bg-attention text-canvas' : 'bg-line text-text',
          )}
        >
          {count}
        </span>
      )}
    </button>
  )
}

function Tabs(): ReactNode {
  const { questions, news } = useInbox()
  const toReview = useToReview()?.length
  return (
    <nav aria-label="Screens" className="flex shrink-0 border-t border-line">
      <Tab
        page="inbox"
        label="Inbox"
        icon={Inbox}
        count={questions.length || news.length}
        needsUser={questions.length > 0}
      />
      <Tab page="work" label="Work" icon={GitBranch} />
      <Tab page="review" label="Review" icon={ClipboardCheck} count={toReview} />
      <Tab page="more" label="More" icon={Ellipsis} />
    </nav>
  )
}

export const isTab = (page: string | null): boolean =>
  ['inbox', 'work', 'review', 'more'].includes(page ?? '')

/** One of the four screens that the tabs lead to. */
export function TabScreen({ title, children }: { title: string; children?: ReactNode }): ReactNode {
  const list = useKeptScroll(title + usePage(({ part = '' }) => part))
  return (
    <>
      <header className="flex h-15 shrink-0 items-center justify-between px-4">
        <h1 className="text-[22px] font-semibold tracking-tight">{title}</h1>
        <Button icon={Plus} onClick={() => openPage('new')}>
          New task
        </Button>
      </header>
      <LinkNotices className="mx-3 mb-2" />
      <main ref={list} className="relative min-h-0 flex-1 overflow-y-auto">
        <div className="flex min-h-full flex-col px-3 pb-4">{children}</div>
      </main>
      <Tabs />
    </>
  )
}

interface ScreenProps {
  title: string
  subtitle?: ReactNode
  /** The tab that Back leads to when there is no earlier screen. */
  parent: string
  actions?: ReactNode
  children?: ReactNode
}

/** A screen that lies over the tabs. Its content scrolls by itself, so that it can keep a bar at its foot. */
export function Screen({ title, subtitle, parent, actions, children }: ScreenProps): ReactNode {
  return (
    <>
      <header className="flex h-15 shrink-0 items-center gap-1 px-1.5">
        <IconButton icon={ChevronLeft} label="Back" className="*:size-6" onClick={() => goBack(parent)} />
        <div className="min-w-0 flex-1">
          <h1 className="truncate leading-tight font-semibold">{title}</h1>
          {subtitle && <div className="flex items-center gap-1.5 text-xs text-muted">{subtitle}</div>}
        </div>
        {actions}
      </header>
      <LinkNotices className="mx-3 mb-2" />
      <main className="relative flex min-h-0 flex-1 flex-col border-t border-line bg-card">{children}</main>
    </>
  )
}

export function ListHeading({ children }: { children: ReactNode }): ReactNode {
  return (
    <h2 className="flex min-h-9 shrink-0 items-center justify-between px-1 text-xs font-medium text-muted">
      {children}
    </h2>
  )
}

export const FOOT_BAR = 'flex shrink-0 items-end gap-2 border-t border-line p-3'
export const ROWS = 'mb-3 shrink-0 divide-y divide-line overflow-hidden rounded-xl border border-line bg-card'
export const ROW = 'flex w-full flex-col gap-1 px-3.5 py-3 text-left active:bg-raised'
