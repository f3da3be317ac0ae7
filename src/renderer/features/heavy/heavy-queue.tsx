import { Clock, Cpu, LoaderCircle } from 'lucide-react'
import type { ReactNode } from 'react'
import type { HeavyJob } from '../../../shared/methods/heavy.ts'
import { count } from '../../../shared/text.ts'
import { HERE } from '../../host/places.ts'
import { useHostOn } from '../../host/queries.ts'
import { Button } from '../../ui/button.tsx'
import { Dialog, showDialog } from '../../ui/dialog.tsx'
import { Field } from '../../ui/field.tsx'
import { Select } from '../../ui/select.tsx'
import { StatusIcon, type Status } from '../../ui/status.tsx'
import { clockTime } from '../../ui/time.ts'
import { attempt } from '../../ui/toast.ts'
import { useShownMachine } from '../navigation/index.ts'
import { useSetting } from '../settings/index.ts'

const RUNNING: Status = { icon: LoaderCircle, tone: 'working', word: 'Running', spins: true }
const WAITING: Status = { icon: Clock, tone: 'muted', word: 'Waiting' }
const CAPS = [1, 2, 3, 4, 6, 8, 12, 16].map((value) => ({ value, label: count(value, 'job') }))

function Job({
  job: { label, worktree, since, urgent },
  status,
}: {
  job: HeavyJob
  status: Status
}): ReactNode {
  return (
    <li className="flex h-7.5 items-center gap-2.5">
      <StatusIcon status={status} />
      <span title={label} className="max-w-[45%] shrink-0 truncate font-medium">
        {label}
      </span>
      <span className="min-w-0 flex-1 truncate text-muted">{worktree}</span>
      <span className="shrink-0 text-xs text-muted">
        {status.word} since {clockTime(since)}
        {status === WAITING && urgent && ' · for you'}
      </span>
    </li>
  )
}

function QueueDialog(): ReactNode {
  const machine = useShownMachine()
  const load = useHostOn(machine, 'heavy.list', {}).data
  const [heavyCap = 0, setCap] = useSetting('heavyCap')
  const { running = [], waiting = [] } = load ?? {}
  return (
    <Dialog
      wide
      title={machine === HERE ? 'The machine’s queue' : `The queue of ${machine}`}
      leave="Close"
      actions={null}
    >
      <p className="text-muted">
        Checks, setups, landings and the agents’ builds take turns here. What you wait for goes first.
        {load?.shortOfMemory && ' Memory is short, so a place stays empty for now.'}
      </p>
      {running.length + waiting.length === 0 ? (
        <p>Nothing is running.</p>
      ) : (
        <ol aria-label="Jobs">
          {running.map((job) => (
            <Job key={job.id} job={job} status={RUNNING} />
          ))}
          {waiting.map((job) => (
            <Job key={job.id} job={job} status={WAITING} />
          ))}
        </ol>
      )}
      <Field label="Run at once" hint="Automatic goes by the cores and the free memory.">
        <Select
          label="Run at once"
          value={heavyCap}
          options={[{ value: 0, label: load?.automatic ? `Automatic (${load.cap})` : 'Automatic' }, ...CAPS]}
          onChange={(cap) => attempt(() => setCap(cap))}
        />
      </Field>
    </Dialog>
  )
}

export function openHeavyQueue(): Promise<void> {
  return showDialog(() => <QueueDialog />)
}

/** One job by itself holds nobody up, and shows where it runs. */
export function HeavyButton(): ReactNode {
  const { running = [], waiting = [] } = useHostOn(useShownMachine(), 'heavy.list', {}).data ?? {}
  if (running.length + waiting.length < 2) return null
  return (
    <Button
      icon={Cpu}
      title="The machine’s queue"
      className="text-muted tabular-nums"
      onClick={() => void openHeavyQueue()}
    >
      <span className={waiting.length > 0 ? 'max-xl:sr-only' : undefined}>{running.length} running</span>
      {waiting.length > 0 && <span>{waiting.length} waiting</span>}
    </Button>
  )
}
