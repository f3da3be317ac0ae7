import { FolderPlus, Plus, RotateCw, Server, Trash2 } from 'lucide-react'
import type { ReactNode } from 'react'
import type { Machine } from '../../../shared/methods/machines.ts'
import { count } from '../../../shared/text.ts'
import { here } from '../../host/client.ts'
import { useOtherMachines } from '../../host/machines.ts'
import { Button, IconButton } from '../../ui/button.tsx'
import { ask } from '../../ui/dialog.tsx'
import { Empty } from '../../ui/empty.tsx'
import { FailureNote } from '../../ui/failure-note.tsx'
import { Field, PageBody } from '../../ui/field.tsx'
import { StatusBadge } from '../../ui/status.tsx'
import { clockTime } from '../../ui/time.ts'
import { attempt } from '../../ui/toast.ts'
import { Switch } from '../../ui/toggles.tsx'
import { runCommand } from '../commands/index.ts'
import { connectNow } from './link-notices.tsx'
import { statusOfLink } from './status.ts'

async function remove({ name, state }: Machine): Promise<void> {
  const keys =
    state === 'connected'
      ? 'It forgets the keys that it was lent.'
      : 'It is out of reach, so it keeps the keys that it was lent until their grants end or it restarts.'
  const body = `Its projects leave the rail. Nothing there is stopped or deleted, and adding it again brings it all back. ${keys}`
  if (await ask(`Remove ${name}?`, body, { Remove: 'danger' })) await here.call('machines.remove', { name })
}

function MachineRow({ machine }: { machine: Machine }): ReactNode {
  const { name, destination, system, projects, state, failure, heardAt, forwardAgent } = machine
  const facts = [
    destination !== name && destination,
    system,
    count(projects.length, 'project'),
    heardAt !== null && `last heard at ${clockTime(heardAt)}`,
  ]
  const status = statusOfLink(machine)
  return (
    <li aria-label={name} className="mt-3 rounded-card border border-line px-4 [&>:last-child]:border-b-0">
      <Field label={name} hint={facts.filter(Boolean).join(' · ')}>
        <StatusBadge status={state === 'connected' ? { ...status, tone: 'good' } : status} />
        {state === 'connected' ? (
          <Button icon={FolderPlus} onClick={() => runCommand(`project.add.${name}`)}>
            Add a repository
          </Button>
        ) : (
          <Button icon={RotateCw} busy={state === 'connecting'} onClick={() => connectNow(name)}>
            Connect
          </Button>
        )}
        <IconButton icon={Trash2} label={`Remove ${name}`} onClick={() => attempt(() => remove(machine))} />
      </Field>
      <FailureNote className="mt-3" failure={failure} />
      <Field
        label="Forward my SSH agent"
        hint="All that runs there can then sign in with your keys while you are connected, as for git push."
      >
        <Switch
          label={`Forward my SSH agent to ${name}`}
          checked={forwardAgent}
          onChange={(isOn) => attempt(() => here.call('machines.update', { name, forwardAgent: isOn }))}
        />
      </Field>
    </li>
  )
}

export function MachineSettings(): ReactNode {
  const machines = useOtherMachines()
  return (
    <PageBody
      title="Other machines"
      summary="Their projects sit on the rail beside this machine’s."
      actions={
        <Button variant="primary" icon={Plus} onClick={() => runCommand('machine.add')}>
          Add a machine
        </Button>
      }
    >
      {machines.length === 0 && (
        <div className="h-56">
          <Empty
            icon={Server}
            title="No other machine yet"
            hint="Any Linux or macOS machine that `ssh` reaches will do, if it has Git."
          />
        </div>
      )}
      <ul aria-label="Machines">
        {machines.map((machine) => (
          <MachineRow key={machine.name} machine={machine} />
        ))}
      </ul>
    </PageBody>
  )
}
