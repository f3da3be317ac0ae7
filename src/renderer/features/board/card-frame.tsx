// The parts that dockview draws for each card: its tab, its body and its group's buttons.
import type {
  IDockviewHeaderActionsProps,
  IDockviewPanelHeaderProps,
  IDockviewPanelProps,
} from 'dockview-react'
import { Hourglass, Maximize2, Minimize2, X } from 'lucide-react'
import { createContext, Suspense, use, useCallback, useSyncExternalStore, type ReactNode } from 'react'
import type { Worktree } from '../../../shared/methods/worktrees.ts'
import { IconButton } from '../../ui/button.tsx'
import { classes } from '../../ui/classes.ts'
import { Covered } from '../../ui/covered.ts'
import { Empty } from '../../ui/empty.tsx'
import { ErrorBoundary } from '../../ui/error-boundary.tsx'
import { attempt } from '../../ui/toast.ts'
import type { Card } from '../navigation/index.ts'
import { hasFiles } from '../worktrees/index.ts'
import { CARD_KINDS } from './kinds.ts'
import { cardOf, closeCard, toggleMaximised } from './layout.ts'

export const BoardContext = createContext<{ worktree: Worktree; shown: boolean } | null>(null)

function useDockviewFlag(
  onChange: (listener: () => void) => { dispose: () => void },
  read: () => boolean,
): boolean {
  const subscribe = useCallback(
    (listener: () => void) => {
      const subscription = onChange(listener)
      return () => subscription.dispose()
    },
    [onChange],
  )
  return useSyncExternalStore(subscribe, read)
}

export function CardBody({ params, api }: IDockviewPanelProps<Card>): ReactNode {
  const { worktree, shown } = use(BoardContext)!
  const visible = useDockviewFlag(api.onDidVisibilityChange, () => api.isVisible)
  const active = useDockviewFlag(api.onDidActiveChange, () => api.isActive)
  const kind = CARD_KINDS[params.kind]
  if (!kind || !(kind.keepAlive || visible)) return null
  // In a task with several repositories, the card says which of them it waits for.
  if (kind.needsFiles && !hasFiles(worktree) && !worktree.members)
    return <Empty icon={Hourglass} title="Waiting for the checkout" />
  return (
    // A kept card lies over its group rather than in it, so it has to round its own corners.
    <section
      aria-label={`${kind.title} card`}
      className={classes(
        '@container flex size-full flex-col overflow-hidden',
        kind.keepAlive && 'rounded-b-[9px]',
      )}
    >
      <ErrorBoundary>
        <Suspense>
          <Covered value={!shown && !kind.keepAlive}>
            <kind.Body worktree={worktree} subject={params.subject} active={shown && active} />
          </Covered>
        </Suspense>
      </ErrorBoundary>
    </section>
  )
}

export function CardTab({ params, api, containerApi }: IDockviewPanelHeaderProps<Card>): ReactNode {
  const { worktree } = use(BoardContext)!
  const kind = CARD_KINDS[params.kind]
  // Dockview names a tab after its panel's title, so the title follows what the tab shows.
  const nameAfterText = useCallback(
    (tab: HTMLDivElement) => {
      const rename = (): void => api.setTitle(tab.textContent)
      const changes = new MutationObserver(rename)
      changes.observe(tab, { subtree: true, childList: true, characterData: true })
      rename()
      return () => changes.disconnect()
    },
    [api],
  )
  if (!kind) return null
  return (
    <div
      ref={nameAfterText}
      className="flex h-full items-center gap-2 whitespace-nowrap"
      onAuxClick={({ button }) => button === 1 && attempt(() => closeCard(containerApi, params, worktree))}
    >
      <kind.icon />
      {kind.Tab ? <kind.Tab worktree={worktree} subject={params.subject} /> : kind.title}
    </div>
  )
}

export function CardButtons({ activePanel, containerApi }: IDockviewHeaderActionsProps): ReactNode {
  const { worktree, shown } = use(BoardContext)!
  const maximised = useDockviewFlag(containerApi.onDidMaximizedGroupChange, () =>
    containerApi.hasMaximizedGroup(),
  )
  const card = activePanel && cardOf(activePanel)
  const kind = card && CARD_KINDS[card.kind]
  if (!kind || !shown) return null
  return (
    <div className="flex h-full items-center">
      <span className="truncate px-1.5 text-xs text-muted">
        {kind.Note && <kind.Note worktree={worktree} subject={card.subject} />}
      </span>
      <IconButton
        icon={maximised ? Minimize2 : Maximize2}
        label={`${maximised ? 'Restore' : 'Maximise'} ${kind.title} card`}
        className="[&>svg]:size-3"
        onClick={() => toggleMaximised(containerApi, activePanel)}
      />
      <IconButton
        icon={X}
        label={`Close ${kind.title} card`}
        onClick={() => attempt(() => closeCard(containerApi, card, worktree))}
      />
    </div>
  )
}
