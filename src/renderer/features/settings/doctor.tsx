import { CircleCheck, CircleX, RotateCw, TriangleAlert } from 'lucide-react'
import type { ReactNode } from 'react'
import type { Diagnosis } from '../../../shared/methods/host.ts'
import { HERE } from '../../host/places.ts'
import { useHostOn } from '../../host/queries.ts'
import { Button } from '../../ui/button.tsx'
import { FailureNote } from '../../ui/failure-note.tsx'
import { Field, PageBody } from '../../ui/field.tsx'
import { StatusBadge, type Status } from '../../ui/status.tsx'
import { attempt } from '../../ui/toast.ts'
import { MachineChoice } from '../machines/index.ts'
import { useShownMachine } from '../navigation/index.ts'
import { installCli } from './install-cli.ts'

const DIAGNOSIS_STATUS: Record<Diagnosis['state'], Status> = {
  ok: { icon: CircleCheck, word: 'Fine', tone: 'good' },
  warning: { icon: TriangleAlert, word: 'Warning', tone: 'attention' },
  failed: { icon: CircleX, word: 'Failed', tone: 'failed' },
}

export function Doctor(): ReactNode {
  const machine = useShownMachine()
  const { data, error, refetch, isFetching } = useHostOn(machine, 'host.doctor', {})
  return (
    <PageBody
      title={machine === HERE ? 'This machine' : machine}
      summary="What Spinney needs, and how to fix what is missing."
      actions={
        <>
          <MachineChoice />
          <Button icon={RotateCw} busy={isFetching} onClick={() => void refetch()}>
            Check again
          </Button>
        </>
      }
    >
      <FailureNote failure={error} />
      {data?.map(({ name, state, detail, fix }) => (
        <Field
          key={name}
          label={name}
          hint={
            <>
              {detail}
              {fix && <p className="text-text">{fix}</p>}
            </>
          }
        >
          <StatusBadge status={DIAGNOSIS_STATUS[state]} />
        </Field>
      ))}
      {machine === HERE && (
        <Field label="Command line" hint="Use Spinney from any terminal, as spinney.">
          <Button onClick={() => attempt(installCli)}>Put it on the PATH</Button>
        </Field>
      )}
    </PageBody>
  )
}
