import type { ReactNode } from 'react'
import type { Machine } from '../../../shared/methods/machines.ts'
import { firstLine } from '../../../shared/text.ts'
import { here } from '../../host/client.ts'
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

function LinkNotice({ machine }: { machine: Machine }): ReactNode {
  const { name, state, step, failure, heardAt } = machine
  const isBlocked = state === 'blocked' && failure !== null
  const doing = step && step !== 'Logging in' ? `${step}…` : 'Reconnecting…'
  return (
    <div
      role="status"
      aria-label={`Link to ${name}`}
      className="flex h-9 shrink-0 items-center gap-2.5 rounded-card border border-attention bg-card px-3"
    >
      <StatusIcon status={statusOfLink(machine)} />
      <p className="min-w-0 flex-1 truncate">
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

/** A line for each machine that is out of reach, or for `only` that one. A first login is no news yet. */
export function LinkNotices({ only, className }: { only?: string; className?: string }): ReactNode {
  const away = useOtherMachines().filter(
    ({ name, state, failure }) =>
      name === (only ?? name) && state !== 'connected' && (state !== 'connecting' || failure !== null),
  )
  if (away.length === 0) return null
  return (
    <div className={classes('flex shrink-0 flex-col gap-2', className)}>
      {away.map((machine) => (
        <LinkNotice key={machine.name} machine={machine} />
      ))}
    </div>
  )
}
