import { RotateCw, Unplug } from 'lucide-react'
import type { ReactNode } from 'react'
import type { Machine } from '../../../shared/methods/machines.ts'
import { firstLine } from '../../../shared/text.ts'
import { here } from '../../host/client.ts'
import { useOwnLink } from '../../host/machine-store.ts'
import { useOtherMachines } from '../../host/machines.ts'
import { Button } from '../../ui/button.tsx'
import { classes } from '../../ui/classes.ts'
import { StatusIcon } from '../../ui/status.tsx'
import { clockTime } from '../../ui/time.ts'
import { openPage } from '../navigation/index.ts'
import { statusOfLink } from './status.ts'

/** Its failure shows as the machine's state. */
export function connectNow(name: string): void {
  here.call('machines.connect', { name }).catch(() => {})
}

const NOTICE =
  'flex min-h-9 shrink-0 items-center gap-2.5 rounded-card border border-attention bg-card px-3 phone:py-2'

function OwnLinkNotice(): ReactNode {
  const { state, heardAt, needsReload, tryNow } = useOwnLink()
  if (state === 'connected' && !needsReload) return null
  const [Icon, what] = (
    {
      connected: [
        RotateCw,
        needsReload === 'updated' ? 'Spinney has been updated.' : 'A part of this page did not load.',
      ],
      offline: [Unplug, 'The connection is cut.'],
      stopped: [Unplug, 'Spinney has stopped serving.'],
    } as const
  )[state]
  return (
    <div role="status" aria-label="Connection" className={NOTICE}>
      <Icon className="text-attention" />
      <p className="min-w-0 flex-1 truncate phone:text-xs phone:whitespace-normal">
        <span className="font-semibold">{what}</span>{' '}
        {heardAt !== null && `What you see is from ${clockTime(heardAt)}. `}
        {state !== 'connected' && <span className="text-muted">Reconnecting…</span>}
      </p>
      <Button variant="link" onClick={state === 'connected' ? () => location.reload() : tryNow}>
        {state === 'connected' ? 'Reload' : 'Try now'}
      </Button>
    </div>
  )
}

function LinkNotice({ machine }: { machine: Machine }): ReactNode {
  const { name, state, step, failure, heardAt } = machine
  const isBlocked = state === 'blocked' && failure !== null
  const doing = step && step !== 'Logging in' ? `${step}…` : 'Reconnecting…'
  return (
    <div role="status" aria-label={`Link to ${name}`} className={NOTICE}>
      <StatusIcon status={statusOfLink(machine)} />
      <p className="min-w-0 flex-1 truncate phone:text-xs phone:whitespace-normal">
        <span className="font-semibold">
          {isBlocked ? firstLine(failure.message) : `${name} is out of reach.`}
        </span>{' '}
        {heardAt !== null && `What you see of it is from ${clockTime(heardAt)}. `}
        {!isBlocked && <span className="text-muted">{doing}</span>}
      </p>
      {failure && (
        <Button variant="link" onClick={() => openPage('settings', 'machines')}>
          Details
        </Button>
      )}
      <Button variant="link" disabled={state === 'connecting'} onClick={() => connectNow(name)}>
        {isBlocked ? 'Connect' : 'Try now'}
      </Button>
    </div>
  )
}

/** A line for a browser's own connection, and for each machine that is out of reach, or for `only` that one. A first login is no news yet. */
export function LinkNotices({ only, className }: { only?: string; className?: string }): ReactNode {
  const away = useOtherMachines().filter(
    ({ name, state, failure }) =>
      name === (only ?? name) && state !== 'connected' && (state !== 'connecting' || failure !== null),
  )
  const own = useOwnLink()
  if (away.length === 0 && own.state === 'connected' && !own.needsReload) return null
  return (
    <div className={classes('flex shrink-0 flex-col gap-2', className)}>
      <OwnLinkNotice />
      {away.map((machine) => (
        <LinkNotice key={machine.name} machine={machine} />
      ))}
    </div>
  )
}
