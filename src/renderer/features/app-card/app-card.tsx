import { Play, ScrollText } from 'lucide-react'
import type { ReactNode } from 'react'
import { appLabel } from '../../../shared/members.ts'
import type { AppStatus } from '../../../shared/methods/apps.ts'
import { Button } from '../../ui/button.tsx'
import { CardFooter } from '../../ui/card-footer.tsx'
import { Empty } from '../../ui/empty.tsx'
import { attempt } from '../../ui/toast.ts'
import {
  appStatus,
  isRunning,
  restartApp,
  servedPort,
  startApps,
  stopApps,
  TroubleFooter,
  useApps,
} from '../apps/index.ts'
import type { CardBodyProps, CardKind, CardProps } from '../navigation/index.ts'
import { Terminal } from '../terminal/index.ts'

function Output({ app, worktree, active }: CardBodyProps & { app: AppStatus }): ReactNode {
  const { terminalId } = app
  const name = appLabel(app)
  const start = (): void => attempt(() => startApps(worktree, name))
  if (!terminalId) {
    return (
      <Empty icon={ScrollText} title={`${name} is not running`} hint="Its output shows here.">
        <Button icon={Play} onClick={start}>
          Start
        </Button>
      </Empty>
    )
  }
  return (
    <>
      <Terminal key={terminalId} terminalId={terminalId} active={active} />
      <TroubleFooter worktree={worktree} app={app} />
      <CardFooter
        status={appStatus({ ...app, trouble: null })}
        detail={app.state === 'running' ? undefined : `port ${servedPort(app)}`}
      >
        {isRunning(app) ? (
          <>
            <Button variant="link" onClick={() => attempt(() => restartApp(worktree, name))}>
              Restart
            </Button>
            <Button variant="link" onClick={() => attempt(() => stopApps(worktree, name))}>
              Stop
            </Button>
          </>
        ) : (
          <Button variant="link" onClick={start}>
            Start
          </Button>
        )}
      </CardFooter>
    </>
  )
}

function Body(props: CardBodyProps): ReactNode {
  const apps = useApps(props.worktree)
  const app =
    apps?.find((each) => appLabel(each) === props.subject) ?? apps?.find(({ name }) => name === props.subject)
  return app ? (
    <Output {...props} app={app} />
  ) : (
    apps && (
      <Empty
        icon={ScrollText}
        title={`The setup has no app named ${props.subject}`}
        hint="You can close this card."
      />
    )
  )
}

export const appCard: CardKind = {
  title: 'App output',
  icon: ScrollText,
  Body,
  Tab: ({ subject }: CardProps) => subject,
  placement: { stackWith: ['app', 'shell'], splitFrom: ['agent'], direction: 'below' },
}
