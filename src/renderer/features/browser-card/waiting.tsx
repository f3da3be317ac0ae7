import { Globe, Play, ScrollText } from 'lucide-react'
import type { ReactNode } from 'react'

import { appLabel } from '../../../shared/members.ts'
import type { AppStatus } from '../../../shared/methods/apps.ts'
import type { Worktree } from '../../../shared/methods/worktrees.ts'
import { desktop } from '../../host/client.ts'
import { Button } from '../../ui/button.tsx'
import { Empty } from '../../ui/empty.tsx'
import { FailureNote } from '../../ui/failure-note.tsx'
import { useWork } from '../../ui/use-work.ts'
import { appStatus, startApps } from '../apps/index.ts'
import { openCard, openPage } from '../navigation/index.ts'

/** What the Browser card shows until its app listens. It starts every app, since a page needs its API. */
export function Waiting({
  worktree,
  app,
  several,
}: {
  worktree: Worktree
  app?: AppStatus
  several: boolean
}): ReactNode {
  const work = useWork()

  if (!app) {
    return (
      <Empty
        icon={Globe}
        title="This project has no app yet"
        hint={`Add one to the setup and it opens here, on this worktree’s own port.${desktop.inBrowser ? '' : ' Or type an address.'}`}
      >
        <Button onClick={() => openPage('settings', 'setup')}>Edit the setup</Button>
      </Empty>
    )
  }
  const starting = app.state === 'starting'
  return (
    <Empty
      icon={Globe}
      title={starting ? `Waiting for ${appLabel(app)}` : `${appLabel(app)} is not running`}
      hint={`${appStatus(app).word} · port ${app.port}`}
    >
      {!starting && (
        <Button icon={Play} busy={work.busy} onClick={() => work.start(() => startApps(worktree))}>
          {several ? 'Start the apps' : 'Start the app'}
        </Button>
      )}
      {app.terminalId && (
        <Button
          icon={ScrollText}
          onClick={() => openCard(worktree.id, { kind: 'app', subject: appLabel(app) })}
        >
          Show the output
        </Button>
      )}
      <FailureNote className="w-full" failure={work.failure} />
    </Empty>
  )
}
