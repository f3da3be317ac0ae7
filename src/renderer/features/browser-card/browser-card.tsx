import { CodeXml, Globe, RotateCw, Unplug } from 'lucide-react'
import { useEffect, useState, type ReactNode, type Ref } from 'react'
import { BROWSER_PARTITION_PREFIX } from '../../../shared/desktop.ts'
import { appLabel } from '../../../shared/members.ts'
import { desktop } from '../../host/client.ts'
import { openLinkOf } from '../../host/links.ts'
import { machineOf } from '../../host/places.ts'
import { useHost } from '../../host/queries.ts'
import { boardKey, saveView } from '../../host/views.ts'
import { Button } from '../../ui/button.tsx'
import { Empty } from '../../ui/empty.tsx'
import { FailureNote } from '../../ui/failure-note.tsx'
import { useLatest } from '../../ui/use-latest.ts'
import { openOutside, servedPort, shortName, TroubleFooter, useApps } from '../apps/index.ts'
import { useCommands } from '../commands/index.ts'
import type { CardBodyProps, CardKind } from '../navigation/index.ts'
import { AppsInTabs } from './apps-in-tabs.tsx'
import { Toolbar } from './toolbar.tsx'
import { useGuestState, type Guest } from './use-guest.ts'
import { useHomeApp } from './use-home-app.ts'
import { originOf, useLastAddress } from './use-last-address.ts'
import { useRoute } from './use-route.ts'
import { Waiting } from './waiting.tsx'

function Body({ worktree, active }: CardBodyProps): ReactNode {
  const apps = useApps(worktree)
  const setup = useHost('setup.show', { projectId: worktree.projectId })
  const { app, isPending, choose } = useHomeApp(worktree, apps)
  // The guest is created with its first address, and navigates by itself from then on.
  const [firstAddress, setFirstAddress] = useState<string>()
  const [lastHome, setLastHome] = useState<string>()
  const [guest, setGuest] = useState<Guest | null>(null)
  const [width, setWidth] = useState<number>()
  const state = useGuestState(guest)
  const route = useRoute(worktree)

  function go(address: string): void {
    if (guest) guest.src = address
    else setFirstAddress(address)
  }
  const onListening = useLatest((home: string) => {
    // The app has moved, to its own port or under its own name.
    const hasMoved =
      lastHome !== undefined &&
      originOf(lastHome) !== originOf(home) &&
      originOf(state.url) === originOf(lastHome)
    setLastHome(home)
    if (!firstAddress || hasMoved) go(home)
    else if (state.trouble) guest?.reload()
  })
  const listeningAt = app?.state === 'listening' ? app.url : undefined
  const lastAddress = useLastAddress(worktree, apps, state.url)
  if (!firstAddress && lastAddress) setFirstAddress(lastAddress)

  useEffect(() => {
    if (listeningAt && route.isUp) onListening.current(listeningAt)
  }, [listeningAt, route.isUp, onListening])

  useCommands([
    active &&
      state.ready && {
        id: 'browser.reload',
        label: 'Reload the page',
        icon: RotateCw,
        run: () => guest?.reload(),
      },
    active &&
      state.ready && {
        id: 'browser.tools',
        label: 'Developer tools for the page',
        icon: CodeXml,
        run: () => guest?.openDevTools(),
      },
  ])

  function goOutside(address: string): Promise<void> {
    const shown = apps?.find(({ url }) => originOf(url) === originOf(address))
    return shown
      ? openOutside(worktree, shown, address)
      : openLinkOf(machineOf(worktree), address, worktree.id)
  }

  const servers = apps?.filter(({ state }) => state !== 'running') ?? []
  const appIsDown = app && !listeningAt && URL.parse(state.url)?.port === servedPort(app)
  return (
    <>
      <Toolbar
        guest={guest}
        state={state}
        home={app?.url}
        width={width}
        onWidth={setWidth}
        onGo={go}
        onOutside={goOutside}
      />
      {worktree.members && servers.length > 1 && (
        <div
          role="group"
          aria-label="Pages"
          className="flex shrink-0 flex-wrap gap-1 border-b border-line px-2 py-1"
        >
          {servers.map((each) => (
            <button
              key={appLabel(each)}
              type="button"
              aria-pressed={each === app}
              className="h-6 rounded-md px-2 text-xs text-muted hover:text-text aria-pressed:bg-line/70 aria-pressed:text-text"
              onClick={() => {
                choose(each)
                if (firstAddress) go(each.url)
              }}
            >
              {shortName(each, apps ?? [])}
            </button>
          ))}
        </div>
      )}
      <FailureNote className="m-3" failure={setup.error ?? route.failure} />
      <div className="relative min-h-0 flex-1 overflow-x-auto bg-canvas">
        {firstAddress && route.isReady && (
          <webview
            ref={setGuest as Ref<HTMLWebViewElement>}
            src={firstAddress}
            partition={BROWSER_PARTITION_PREFIX + worktree.id}
            className="mx-auto h-full bg-white"
            style={{ width: width ?? '100%' }}
          />
        )}
        {(!firstAddress || state.trouble) && (
          <div className="absolute inset-0 bg-card">
            {!firstAddress || appIsDown ? (
              apps && !isPending && <Waiting worktree={worktree} app={app} several={apps.length > 1} />
            ) : (
              <Empty icon={Unplug} title="The page did not load" hint={state.trouble}>
                <Button icon={RotateCw} onClick={() => guest?.reload()}>
                  Try again
                </Button>
              </Empty>
            )}
          </div>
        )}
      </div>
      <TroubleFooter worktree={worktree} app={apps?.find(({ trouble }) => trouble)} />
    </>
  )
}

export const browserCard: CardKind = {
  title: 'Browser',
  icon: Globe,
  Body: desktop.inBrowser ? AppsInTabs : Body,
  listed: true,
  keepAlive: true,
  // A card that the user opens anew starts at the app's page.
  close: async ({ worktree }) => {
    saveView(boardKey(worktree.id, 'browser-address'), undefined)
    return true
  },
  placement: { stackWith: [], splitFrom: ['git', 'files'], direction: 'below' },
}
