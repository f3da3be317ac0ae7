import { Globe, SquareArrowOutUpRight } from 'lucide-react'
import type { ReactNode } from 'react'
import { appLabel } from '../../../shared/members.ts'
import { isBrowserElsewhere } from '../../host/links.ts'
import { Button } from '../../ui/button.tsx'
import { Empty } from '../../ui/empty.tsx'
import { attempt } from '../../ui/toast.ts'
import { openOutside, TroubleFooter, useApps } from '../apps/index.ts'
import type { CardBodyProps } from '../navigation/index.ts'
import { Waiting } from './waiting.tsx'

/** The Browser card in a browser. An app runs agents' code, so it gets a tab of its own and never a frame here. */
export function AppsInTabs({ worktree }: CardBodyProps): ReactNode {
  const apps = useApps(worktree)
  if (!apps) return null
  const listening = apps.filter(({ state }) => state === 'listening')
  const hint = isBrowserElsewhere
    ? `A tab reaches an app only if it listens at ${location.hostname} too, or its port is forwarded there.`
    : 'If Spinney runs on another machine, forward the app’s port as you did Spinney’s.'
  return (
    <>
      {listening.length === 0 ? (
        <Waiting worktree={worktree} app={apps[0]} several={apps.length > 1} />
      ) : (
        <Empty icon={Globe} title="Apps open in a tab of their own" hint={hint}>
          {listening.map((app) => (
            <Button
              key={appLabel(app)}
              icon={SquareArrowOutUpRight}
              onClick={() => attempt(() => openOutside(worktree, app))}
            >
              Open {appLabel(app)} <span className="text-muted">:{new URL(app.url).port}</span>
            </Button>
          ))}
        </Empty>
      )}
      <TroubleFooter worktree={worktree} app={apps.find(({ trouble }) => trouble)} />
    </>
  )
}
