import { ExternalLink, Play, RotateCw, ScrollText, Wrench } from 'lucide-react'
import type { ReactNode } from 'react'
import { appLabel } from '../../../shared/members.ts'
import type { AppStatus } from '../../../shared/methods/apps.ts'
import type { Worktree } from '../../../shared/methods/worktrees.ts'
import { IconButton } from '../../ui/button.tsx'
import { Menu } from '../../ui/menu.tsx'
import { StatusIcon, TONES } from '../../ui/status.tsx'
import { attempt } from '../../ui/toast.ts'
import { useCommands, type Command } from '../commands/index.ts'
import { openCard } from '../navigation/index.ts'
import { isRunning, restartApp, servedPort, shortName, startApps, stopApps, useApps } from './apps.ts'
import { mendApp } from './mend-dialog.tsx'
import { openOutside } from './open-outside.ts'
import { appStatus } from './status.ts'
import { StopIcon } from './stop-icon.ts'

function AppControl({
  worktree,
  app,
  title,
}: {
  worktree: Worktree
  app: AppStatus
  title: string
}): ReactNode {
  const name = appLabel(app)
  const running = isRunning(app)
  const status = appStatus(app)
  const toggle = running
    ? { id: `app.stop.${name}`, label: `Stop ${name}`, icon: StopIcon, run: () => stopApps(worktree, name) }
    : { id: `app.start.${name}`, label: `Start ${name}`, icon: Play, run: () => startApps(worktree, name) }
  const commands: (Command | false)[] = [
    app.trouble !== null &&
      app.trouble.kind !== 'outdated' && {
        id: `app.mend.${name}`,
        label: `Mend the port of ${name}`,
        icon: Wrench,
        run: () => mendApp(worktree, app),
      },
    toggle,
    running && {
      id: `app.restart.${name}`,
      label: `Restart ${name}`,
      icon: RotateCw,
      run: () => restartApp(worktree, name),
    },
    {
      id: `app.output.${name}`,
      label: `Show the output of ${name}`,
      icon: ScrollText,
      run: () => openCard(worktree.id, { kind: 'app', subject: name }),
    },
    app.state === 'listening' && {
      id: `app.outside.${name}`,
      label: `Open ${name} in your browser`,
      icon: ExternalLink,
      run: () => openOutside(worktree, app),
    },
  ]
  useCommands(commands)
  return (
    <div className="flex h-7.5 shrink-0 items-center rounded-lg border border-line bg-raised pl-0.5">
      <IconButton icon={toggle.icon} label={toggle.label} onClick={() => attempt(toggle.run)} />
      <Menu
        items={commands}
        trigger={
          <button
            type="button"
            title={app.trouble?.text ?? status.word}
            className="relative flex h-full items-center gap-1.5 rounded-r-lg pr-2 pl-1 hover:bg-line/70"
          >
            <span className="max-w-24 truncate">{title}</span>
            {app.state !== 'running' && (
              <span className={`font-mono text-xs ${TONES[status.tone]}`}>:{servedPort(app)}</span>
            )}
            <span className="sr-only">{status.word}</span>
            {app.state !== 'stopped' && <StatusIcon status={status} className="size-3" />}
          </button>
        }
      />
    </div>
  )
}

export function AppControls({ worktree }: { worktree: Worktree }): ReactNode {
  const apps = useApps(worktree) ?? []
  useCommands([
    apps.length > 1 && {
      id: 'apps.start',
      label: 'Start all apps',
      icon: Play,
      run: () => startApps(worktree),
    },
    apps.length > 1 && {
      id: 'apps.stop',
      label: 'Stop all apps',
      icon: StopIcon,
      run: () => stopApps(worktree),
    },
  ])
  if (apps.length === 0) return null
  return (
    <div role="group" aria-label="Apps" className="flex min-w-0 gap-2 overflow-x-auto">
      {apps.map((app) => (
        <AppControl key={appLabel(app)} worktree={worktree} app={app} title={shortName(app, apps)} />
      ))}
    </div>
  )
}
