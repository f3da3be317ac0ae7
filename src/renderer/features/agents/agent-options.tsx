import { Bot, ShieldCheck, ShieldOff } from 'lucide-react'
import { useId, type ReactNode } from 'react'
import type { AgentChoice } from '../../../shared/methods/programs.ts'
import { MODE_LABELS, nearestMode, PERMISSION_MODES } from '../../../shared/permission-modes.ts'
import type { Placed } from '../../host/places.ts'
import { useHost } from '../../host/queries.ts'
import { Select } from '../../ui/select.tsx'
import { useProject } from '../navigation/index.ts'
import { useInstalledAgents } from './use-agents.ts'

interface AgentOptionsProps {
  /** Its machine's agents are offered. */
  place: Placed
  value: AgentChoice
  onChange: (choice: AgentChoice) => void
  /** Leaves out "No agent". */
  required?: boolean
}

/** The controls for agent, model and permission mode, for a row that wraps. An empty choice shows the defaults. */
export function AgentOptions({ place, value, onChange, required }: AgentOptionsProps): ReactNode {
  const programs = useInstalledAgents(place) ?? []
  const suggestions = useId()
  const agent = value.agent ?? programs[0]?.name ?? 'none'
  const program = programs.find(({ name }) => name === agent)
  const project = useProject()
  const usual = useHost('agents.defaultMode', project ? { projectId: project.id } : null).data?.mode
  const asked = PERMISSION_MODES.find((each) => each === value.permissionMode) ?? usual ?? 'ask'
  const modes = program?.permissionModes ?? []
  // An agent with no mode as strict will not start until the user has picked a laxer one.
  const mode = nearestMode(asked, modes) ?? asked
  const options = PERMISSION_MODES.filter((each) => each === mode || modes.includes(each)).map((each) => ({
    value: each,
    label: modes.includes(each) ? MODE_LABELS[each] : `${MODE_LABELS[each]} (not offered)`,
  }))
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
            options={options}
            onChange={(permissionMode) => onChange({ ...value, permissionMode })}
          />
        </>
      )}
    </>
  )
}
