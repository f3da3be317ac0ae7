import type { ReactNode } from 'react'
import { MODE_LABELS, PERMISSION_MODES, type PermissionMode } from '../../../shared/permission-modes.ts'
import { call } from '../../host/client.ts'
import { useHost } from '../../host/queries.ts'
import { Field } from '../../ui/field.tsx'
import { Select } from '../../ui/select.tsx'
import { attempt } from '../../ui/toast.ts'
import { useProject } from '../navigation/index.ts'

const MEANING: Record<PermissionMode, string> = {
  ask: 'Agents ask before they act.',
  edits: 'Agents change files freely, and ask about the rest.',
  auto: 'The vendor’s own reviewer decides what is safe. An agent that has none asks you.',
  bypass: 'Agents do anything that you can, without asking.',
}

export function DefaultMode(): ReactNode {
  const project = useProject()
  const mode = useHost('agents.defaultMode', project ? { projectId: project.id } : null).data?.mode
  if (!project || !mode) return null
  const label = `Default permissions in ${project.name}`
  return (
    <Field label={label} hint={MEANING[mode]}>
      <Select
        label={label}
        value={mode}
        options={PERMISSION_MODES.map((value) => ({ value, label: MODE_LABELS[value] }))}
        onChange={(next) =>
          attempt(() => call('agents.setDefaultMode', { projectId: project.id, mode: next }))
        }
      />
    </Field>
  )
}
