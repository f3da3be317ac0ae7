import { Bot, ShieldCheck, ShieldOff } from 'lucide-react'
import { useId, type ReactNode } from 'react'
import type { AgentChoice, PermissionMode } from '../../../shared/methods/programs.ts'
import { Select } from '../../ui/select.tsx'
import { useInstalledAgents } from './use-agents.ts'

const MODE_LABELS: Record<PermissionMode, string> = {
  ask: 'Ask first',
  edits: 'Accept edits',
  bypass: 'Never ask',
}

interface AgentOptionsProps {
  value: AgentChoice
  onChange: (choice: AgentChoice) => void
  /** Leaves out "No agent". */
  required?: boolean
}

/** The controls for agent, model and permission mode, for a row that wraps. An empty choice shows the defaults. */
export function AgentOptions({ value, onChange, required }: AgentOptionsProps): ReactNode {
  const programs = useInstalledAgents() ?? []
  const suggestions = useId()
  const agent = value.agent ?? programs[0]?.name ?? 'none'
  const program = programs.find(({ name }) => name === agent)
  const mode = value.permissionMode ?? 'ask'
  return (
    <>
      <Select
        label="Agent"
        icon={Bot}
        value={agent}
        options={[
          ...programs.map(({ name, label }) => ({ value: name, label })),
          ...(required ? [] : [{ value: 'none', label: 'No agent' }]),
        ]}
        onChange={(name) => onChange({ agent: name })}
      />
      {program && program.permissionModes.length > 0 && (
        <>
          <input
            aria-label="Model"
            placeholder="Default model"
            list={suggestions}
            className="input h-7.5 w-32"
            value={value.model ?? ''}
            onChange={({ target }) => onChange({ ...value, model: target.value.trim() || undefined })}
          />
          <datalist id={suggestions}>
            {program.models.map((model) => (
              <option key={model} value={model} />
            ))}
          </datalist>
          <Select
            label="Permissions"
            icon={mode === 'bypass' ? ShieldOff : ShieldCheck}
            value={mode}
            options={program.permissionModes.map((each) => ({ value: each, label: MODE_LABELS[each] }))}
            onChange={(permissionMode) => onChange({ ...value, permissionMode })}
          />
        </>
      )}
    </>
  )
}
