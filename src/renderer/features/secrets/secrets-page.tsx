import { FileInput, KeyRound, Plus, RotateCw } from 'lucide-react'
import type { ReactNode } from 'react'
import { HERE, machineOf } from '../../host/places.ts'
import { useProjects } from '../../host/projects.ts'
import { useHostOn } from '../../host/queries.ts'
import { Button } from '../../ui/button.tsx'
import { Empty } from '../../ui/empty.tsx'
import { FailureNote } from '../../ui/failure-note.tsx'
import { PageBody, Section } from '../../ui/field.tsx'
import { attempt } from '../../ui/toast.ts'
import { useCommands } from '../commands/index.ts'
import { MachineChoice } from '../machines/index.ts'
import { useProject, useShownMachine } from '../navigation/index.ts'
import { importKeys } from './import-dialog.tsx'
import { editSecret } from './secret-dialog.tsx'
import { SecretRow } from './secret-row.tsx'
import { UseTable } from './use-table.tsx'

export function SecretsPage(): ReactNode {
  const machine = useShownMachine()
  const open = useProject()
  const projects = (useProjects() ?? []).filter(({ id }) => machineOf({ projectId: id }) === machine)
  const project = projects.find(({ id }) => id === open?.id) ?? projects[0]
  const { data: secrets, error } = useHostOn(machine, 'secrets.list', {})
  const keychain = useHostOn(machine, 'secrets.keychain', {})
  const add = (): Promise<void> => editSecret(project)
  const bringIn = project && !project.missing && ((): Promise<void> => importKeys(project))
  useCommands([
    { id: 'secrets.add', label: 'Add a secret', icon: Plus, run: add },
    !!bringIn && { id: 'secrets.import', label: 'Import keys from .env', icon: FileInput, run: bringIn },
  ])

  return (
    <PageBody
      wide
      title="Secrets"
      summary={
        machine === HERE
          ? 'Agents use these keys without seeing them. Values stay in the system’s keychain.'
          : `Values stay in this computer’s keychain. ${machine} has one in memory only while it is granted.`
      }
      actions={
        <>
          <MachineChoice />
          {bringIn && (
            <Button icon={FileInput} onClick={() => attempt(bringIn)}>
              Import from .env
            </Button>
          )}
          <Button variant="primary" icon={Plus} onClick={() => attempt(add)}>
            Add a secret
          </Button>
        </>
      }
    >
      <FailureNote
        className="my-2"
        failure={error ?? keychain.error}
        actions={[{ label: 'Try again', icon: RotateCw, run: keychain.refetch }]}
      />
      {secrets?.length === 0 && (
        <div className="h-48">
          <Empty
            icon={KeyRound}
            title="No secrets yet"
            hint="Add a key, or move the ones in .env here, so that worktrees stop getting copies."
          />
        </div>
      )}
      <ul aria-label="Secrets">
        {secrets?.map((secret) => (
          <SecretRow
            key={secret.id}
            secret={secret}
            machine={machine}
            project={secret.projectId ? projects.find(({ id }) => id === secret.projectId) : project}
          />
        ))}
      </ul>
      <Section title="What this does not protect against">
        <ul className="list-disc space-y-0.5 pl-4 text-xs text-muted">
          <li>
            An agent that is not sandboxed runs as you. If it sets out to, it can reach your files, the
            keychain and Spinney’s socket.
          </li>
          <li>A grant can be misused without seeing the key.</li>
          <li>Masking knows the usual encodings, not every transformation.</li>
          <li>A key that has leaked must be rotated.</li>
        </ul>
      </Section>
      <UseTable machine={machine} />
    </PageBody>
  )
}
