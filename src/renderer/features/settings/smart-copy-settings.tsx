import { CircleCheck, CircleSlash, LoaderCircle } from 'lucide-react'
import type { ReactNode } from 'react'
import type { Spare } from '../../../shared/methods/spares.ts'
import { count, formatBytes } from '../../../shared/text.ts'
import { useProjects } from '../../host/projects.ts'
import { useHostOn } from '../../host/queries.ts'
import { FailureNote } from '../../ui/failure-note.tsx'
import { Field, PageBody, Section } from '../../ui/field.tsx'
import { StatusBadge, type Status } from '../../ui/status.tsx'
import { MachineChoice } from '../machines/index.ts'
import { useShownMachine } from '../navigation/index.ts'
import { SwitchSetting } from './setting-fields.tsx'

const SPARE_STATUS: Record<Spare['state'], Status> = {
  preparing: { icon: LoaderCircle, word: 'Preparing', tone: 'working', spins: true },
  ready: { icon: CircleCheck, word: 'Ready', tone: 'good' },
  skipped: { icon: CircleSlash, word: 'Skipped', tone: 'muted' },
}

function describeSpare({ state, detail, files, bytes, shared }: Spare): string {
  if (state === 'skipped') return detail
  return `${count(files, 'file')} · ${formatBytes(bytes)}${shared ? ', shared with the main checkout' : ''}`
}

export function SmartCopySettings(): ReactNode {
  const { data: spares, error } = useHostOn(useShownMachine(), 'spares.list', {})
  const projects = useProjects()
  return (
    <PageBody
      title="Smart Copy"
      actions={<MachineChoice />}
      summary="It brings dependencies and other ignored files into each new worktree."
    >
      <SwitchSetting
        name="warmSpare"
        label="Keep a warm spare"
        hint="One copy for each project is prepared ahead, then checked against the main checkout when you need it."
      />
      <Section title="Spares">
        <FailureNote failure={error} />
        {spares?.length === 0 && (
          <p className="text-muted">
            None now. With the switch on, a project gets one after its first worktree that copies a folder.
          </p>
        )}
        {spares?.map((spare) => (
          <Field
            key={spare.projectId}
            label={projects?.find(({ id }) => id === spare.projectId)?.name ?? 'Removed project'}
            hint={describeSpare(spare)}
          >
            <StatusBadge status={SPARE_STATUS[spare.state]} />
          </Field>
        ))}
      </Section>
    </PageBody>
  )
}
